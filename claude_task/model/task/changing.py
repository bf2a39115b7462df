"""A request, as an alternative changes it."""

from msgspec.structs import replace

from claude_task.model.cost.names import FAMILIES, family_of
from claude_task.model.task.task import Request

UNSTATED_TYPE = "general-purpose"


def changed(request: Request, kind: str, value: str) -> Request:
    if kind == "agent_model":
        specs = request.agent_specs + [UNSTATED_TYPE] * (request.agents - len(request.agent_specs))
        return replace(request, agent_specs=[_on_at_most(spec, value) for spec in specs])
    amount = int(value)
    if kind == "agents":
        return replace(request, agents=amount, agent_specs=request.agent_specs[:amount])
    if kind == "minutes":
        return replace(request, minutes=amount)
    if kind == "turns_alone":
        request = replace(request, agents=0, agent_specs=[])
    if request.minutes and request.turns:
        request = replace(request, minutes=max(1, round(request.minutes * amount / request.turns)))
    return replace(request, turns=amount)


def _on_at_most(spec: str, family: str) -> str:
    agent_type, _, model = spec.rpartition(":")
    named = family_of(model) if agent_type else None
    if named is None:  # a plugin's type has a colon of its own
        return f"{spec}:{family}"
    return f"{agent_type}:{min(named, family, key=FAMILIES.index)}"
