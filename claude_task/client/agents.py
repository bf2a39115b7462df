"""Which model a subagent will really run on."""

from functools import cached_property
from typing import Literal, NamedTuple

from claude_task.client.definitions import Definition, find_definitions
from claude_task.client.settings import settings_in_force, variable
from claude_task.errors import UserError
from claude_task.model.cost.prices import family_of, is_model

MODEL_VARIABLE = "CLAUDE_CODE_SUBAGENT_MODEL"
FORCE_VARIABLE = "CLAUDE_CODE_SUBAGENT_MODEL_FORCE"
BUILT_IN = ("general-purpose", "Explore", "Plan")
MODELS_WITHOUT_EFFORT = (
    "claude-haiku-4",
    "claude-3-",
    "claude-sonnet-4-0",
    "claude-sonnet-4-5",
    "claude-opus-4-0",
    "claude-opus-4-1",
)

Source = Literal["call", "definition", "variable", "forced", "inherited"]


class Resolved(NamedTuple):
    model: str
    source: Source


class Agents:
    """The definitions and variables that apply in one project folder."""

    def __init__(self, claude: str, folder: str) -> None:
        self._claude = claude
        self._folder = folder
        settings = settings_in_force(claude, folder)
        self.variable = variable(MODEL_VARIABLE, settings).replace("inherit", "")
        self.forced = bool(self.variable) and variable(FORCE_VARIABLE, settings).lower() in ("1", "true")

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        return find_definitions(self._claude, self._folder)

    def parse(self, spec: str) -> tuple[str, str]:
        """TYPE[:MODEL]. A plugin's agent has a colon in its type, so the last part is not always a model."""
        kind, _, model = spec.rpartition(":")
        if kind and (is_model(model.lower()) or model == "inherit"):
            return kind, model.lower()
        if kind and (kind in BUILT_IN or kind in self.definitions):
            raise UserError("error.model", model=model[:40])
        return spec, ""

    def resolve(self, agent_type: str, named: str, parent: str) -> Resolved:
        chosen = self._choose(agent_type, named, parent)
        # An alias of the parent's own family keeps the parent's version.
        if chosen.model in ("inherit", family_of(parent)):
            return Resolved(parent, chosen.source)
        return chosen

    def _choose(self, agent_type: str, named: str, parent: str) -> Resolved:
        """The client's order of precedence."""
        if agent_type == "fork":
            return Resolved(parent, "inherited")
        if self.forced:
            return Resolved(self.variable, "forced")
        if named:
            return Resolved(named, "call")
        definition = self.definitions.get(agent_type)
        if definition:
            if definition.model == "inherit":
                return Resolved(parent, "inherited")
            if definition.model:
                return Resolved(definition.model, "definition")
        elif agent_type == "Explore" and family_of(parent) == "fable":  # the client caps it at Opus
            return Resolved("opus", "inherited")
        elif agent_type in ("Explore", "Plan"):
            return Resolved(parent, "inherited")
        if self.variable:
            return Resolved(self.variable, "variable")
        return Resolved(parent, "inherited")


def ignores_effort(model: str) -> bool:
    return model.startswith(MODELS_WITHOUT_EFFORT)
