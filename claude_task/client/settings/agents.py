"""Which model a subagent will really run on."""

from collections.abc import Callable
from functools import cached_property
from typing import Literal, NamedTuple

from claude_task.client.settings.session import SessionSettings
from claude_task.errors import UserError
from claude_task.model.cost.names import FAMILIES, family_of, is_model
from claude_task.model.cost.prices import PriceList
lazy from claude_task.client.settings.definitions import Definition, find_definitions
lazy from claude_task.client.settings.plugins import enabled_plugins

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

type Source = Literal["call", "definition", "seen", "variable", "forced", "inherited"]


class Resolved(NamedTuple):
    model: str
    source: Source


class Agents:
    """The definitions and variables that apply to a session which started in `folder`."""

    def __init__(
        self,
        claude: str,
        folder: str,
        prices: PriceList | None = None,
        last_seen: Callable[[str], str] = lambda agent_type: "",
    ) -> None:
        """`prices` knows each alias's version, and `last_seen` the model that a type last ran on."""
        self._claude = claude
        self._folder = folder
        self._prices = prices
        self._last_seen = last_seen
        self.settings = SessionSettings(claude, folder)
        self.variable = self.settings.variable(MODEL_VARIABLE).replace("inherit", "")
        self.forced = self.settings.is_on(FORCE_VARIABLE)

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        plugins = enabled_plugins(self._claude, self._folder, self.settings)
        return find_definitions(self._claude, self._folder, plugins)

    def parse(self, spec: str) -> tuple[str, str]:
        """TYPE[:MODEL]. A plugin's agent has a colon in its type, so the last part is not always a model."""
        if spec in self.definitions:
            return spec, ""
        kind, _, model = spec.rpartition(":")
        if kind and (is_model(model.lower()) or model == "inherit"):
            return kind, model.lower()
        if kind and (kind in BUILT_IN or kind in self.definitions):
            raise UserError("error.model", model=model[:40])
        return spec, ""

    def read_ahead(self, agent_type: str) -> None:
        """Does the slow part of `resolve`, so that it need not happen under the lock."""
        self._unnamed_choice(agent_type, parent="")

    def resolve(self, agent_type: str, named: str, parent: str) -> Resolved:
        """The client passes over a model that `availableModels` rules out."""
        choices = [self._choose(agent_type, named, parent)]
        if self.variable:
            choices.append(Resolved(self.variable, "variable"))
        for name, source in choices:
            # An alias of the parent's own family keeps the parent's version.
            if name in ("inherit", parent, family_of(parent)):
                return Resolved(parent, source)
            model = self.settings.model_for(name)
            if source == "seen" or self._is_available(model):
                return Resolved(model, source)
        return Resolved(parent, "inherited")

    def main_models(self) -> dict[str, str]:
        """What `/model FAMILY` would run, for each family that is available."""
        models = {}
        for family in FAMILIES:
            model = self.settings.model_for(family)
            if self._is_available(model):
                models[family] = model
        return models

    def named_models(self, parent: str) -> dict[str, str]:
        """What a call that names a family would run, for each family that it can choose."""
        models = {}
        for family in FAMILIES:
            model, source = self.resolve("", family, parent)
            if source == "call":
                models[family] = model
        return models

    def _is_available(self, model: str) -> bool:
        if self._prices:
            model = self._prices[model].model
        return self.settings.allows(model)

    def _choose(self, agent_type: str, named: str, parent: str) -> Resolved:
        """The client's order of precedence."""
        if agent_type == "fork":
            return Resolved(parent, "inherited")
        if self.forced:
            return Resolved(self.variable or self._inherited(agent_type, parent), "forced")
        if named:
            return Resolved(named, "call")
        return self._unnamed_choice(agent_type, parent)

    def _unnamed_choice(self, agent_type: str, parent: str) -> Resolved:
        definition = self._loaded(agent_type)
        if definition:
            if definition.model == "inherit":
                return Resolved(parent, "inherited")
            if definition.model:
                return Resolved(definition.model, "definition")
        elif agent_type:
            # It may be defined where we cannot look, as `claude --agents` does.
            seen = self._last_seen(agent_type)
            if seen:
                return Resolved(seen, "seen")
            if agent_type in ("Explore", "Plan"):
                return Resolved(self._inherited(agent_type, parent), "inherited")
        if self.variable:
            return Resolved(self.variable, "variable")
        return Resolved(parent, "inherited")

    def _inherited(self, agent_type: str, parent: str) -> str:
        """The client caps its own Explore at Opus."""
        if agent_type == "Explore" and family_of(parent) == "fable" and not self._loaded(agent_type):
            return "opus"
        return parent

    def _loaded(self, agent_type: str) -> Definition | None:
        if not agent_type:  # so a task without agents reads no definition
            return None
        definition = self.definitions.get(agent_type)
        if definition and definition.is_loaded:
            return definition
        return None


def ignores_effort(model: str) -> bool:
    return model.startswith(MODELS_WITHOUT_EFFORT)
