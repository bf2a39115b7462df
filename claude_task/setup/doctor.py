"""`doctor`: the wiring, the last reading, hook errors, and the model of each subagent."""

from collections.abc import Iterator
from typing import NamedTuple

from claude_task.client.agents import BUILT_IN, MODEL_VARIABLE, Agents, Resolved
from claude_task.client.environment import Caller
from claude_task.errors import UserError
from claude_task.model.cost.prices import PriceList
from claude_task.setup.wiring_checks import Check, check_wiring
from claude_task.store import errorlog
from claude_task.store.home import Home
from claude_task.tasks.opening import opened
from claude_task.tasks.sessions import find_conversation

COSTLY = ("opus", "fable")
IGNORES_EFFORT = (
    "claude-haiku-4",
    "claude-3-",
    "claude-sonnet-4-0",
    "claude-sonnet-4-5",
    "claude-opus-4-0",
    "claude-opus-4-1",
)


class Diagnosis(NamedTuple):
    checks: list[Check]
    parent: str
    agents: dict[str, Resolved]

    @property
    def is_sound(self) -> bool:
        return all(check.level != "fail" for check in self.checks)


def diagnose(home: Home, caller: Caller, now: float) -> Diagnosis:
    checks = [
        Check("ok", "doctor.state", {"path": home.state}),
        Check("ok", "doctor.config", {"path": home.config}),
    ]
    parent, agents = "", {}
    try:
        checks += check_wiring(home, caller.folder)
    except UserError as error:
        checks.append(Check("fail", error.key, error.details))
    try:
        with opened(home, now) as workspace:
            parent, prices = (
                workspace.prices[find_conversation(workspace, caller).model].model,
                workspace.prices,
            )
            checks.append(_reading([reading.at for reading in workspace.limits.values()], now))
        known = Agents(home.claude, caller.folder)
        for kind in dict.fromkeys([*BUILT_IN, *known.definitions]):
            model, source = known.resolve(kind, "", parent)
            agents[kind] = Resolved(prices[model].model, source)
        checks += _subagents(known, agents, prices)
        checks.append(_errors(home, now))
    except UserError as error:
        checks.append(Check("fail", error.key, error.details))
    return Diagnosis(checks, parent, agents)


def _reading(times: list[float], now: float) -> Check:
    if not times:
        return Check("warn", "doctor.no_reading")
    age = now - max(times)
    if age > 86400:
        return Check("warn", "doctor.old_reading", {"age": age})
    return Check("ok", "doctor.reading", {"age": age})


def _errors(home: Home, now: float) -> Check:
    if errors := errorlog.errors_since(home, now - 7 * 86400):
        return Check(
            "warn",
            "doctor.errors",
            {"count": len(errors), "last": errors[-1], "path": errorlog.log_path(home)},
        )
    return Check("ok", "doctor.no_errors")


def _subagents(known: Agents, agents: dict[str, Resolved], prices: PriceList) -> Iterator[Check]:
    if known.variable:
        key = "doctor.variable_forced" if known.forced else "doctor.variable"
        yield Check("warn" if known.forced else "ok", key, {"name": MODEL_VARIABLE, "model": known.variable})
    for kind, (model, source) in agents.items():
        definition = known.definitions.get(kind)
        if definition and definition.problem:
            yield Check("warn", definition.problem.key, definition.problem.details)
        elif source == "inherited" and prices[model].family in COSTLY and (definition or kind == "Explore"):
            yield Check("warn", "doctor.inherits", {"agent": kind, "model": model})
        if definition and definition.effort and model.startswith(IGNORES_EFFORT):
            yield Check("warn", "doctor.effort", {"agent": kind, "model": model})
