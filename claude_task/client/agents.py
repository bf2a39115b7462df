"""Which model a subagent will really run on."""

import os
from functools import cached_property
from typing import Literal, NamedTuple

from claude_task.client.payload import Payload
from claude_task.client.settings import BOM, project_folders, read_text, settings_in_force, variable
from claude_task.errors import UserError
from claude_task.model.cost.prices import family_of, is_model

MODEL_VARIABLE = "CLAUDE_CODE_SUBAGENT_MODEL"
FORCE_VARIABLE = "CLAUDE_CODE_SUBAGENT_MODEL_FORCE"
BUILT_IN = ("general-purpose", "Explore", "Plan")

Source = Literal["call", "definition", "variable", "forced", "inherited"]


class Definition(NamedTuple):
    path: str
    name: str
    model: str = ""
    effort: str = ""
    problem: UserError | None = None


class Resolved(NamedTuple):
    model: str
    source: Source


class Agents:
    """The definitions and variables that apply in one project folder."""

    def __init__(self, claude: str, folder: str) -> None:
        self._claude, self._folder = claude, folder
        settings = settings_in_force(claude, folder)
        self.variable = variable(MODEL_VARIABLE, settings).replace("inherit", "")
        self.forced = bool(self.variable) and variable(FORCE_VARIABLE, settings).lower() in ("1", "true")

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        found: dict[str, Definition] = {}
        for root in [*project_folders(self._folder), self._claude]:
            for folder, _, names in os.walk(os.path.join(root, "agents"), followlinks=True):
                for name in sorted(name for name in names if name.endswith(".md")):
                    definition = _read_definition(os.path.join(folder, name))
                    found.setdefault(definition.name, definition)
        return found

    def parse(self, spec: str) -> tuple[str, str]:
        """TYPE[:MODEL]. A plugin's agent has a colon in its type, so the last part is not always a model."""
        kind, _, model = spec.rpartition(":")
        if kind and (is_model(model.lower()) or model == "inherit"):
            return kind, model.lower()
        if kind and (kind in BUILT_IN or kind in self.definitions):
            raise UserError("error.model", model=model[:40])
        return spec, ""

    def resolve(self, agent_type: str, named: str, parent: str) -> Resolved:
        model, source = self._choose(agent_type, named, parent)
        # An alias of the parent's own family keeps the parent's version.
        return Resolved(parent if model in ("inherit", family_of(parent)) else model, source)

    def _choose(self, agent_type: str, named: str, parent: str) -> tuple[str, Source]:
        if agent_type == "fork":
            return parent, "inherited"
        if self.forced:
            return self.variable, "forced"
        if named:
            return named, "call"
        definition = self.definitions.get(agent_type)
        if definition and definition.model:
            return definition.model, "inherited" if definition.model == "inherit" else "definition"
        if not definition and agent_type in ("Explore", "Plan"):
            capped = agent_type == "Explore" and family_of(parent) == "fable"
            return "opus" if capped else parent, "inherited"
        return (self.variable, "variable") if self.variable else (parent, "inherited")


def _read_definition(path: str) -> Definition:
    stem = os.path.basename(path).removesuffix(".md")
    try:
        fields = _frontmatter(path)
    except UserError as error:
        return Definition(path, stem, problem=error)
    except OSError as error:
        return Definition(path, stem, problem=UserError("error.file", path=path, problem=error.strerror))
    return Definition(
        path, fields["name"].text() or stem, fields["model"].text().lower(), fields["effort"].text()
    )


def _frontmatter(path: str) -> Payload:
    import yaml  # 20 ms, so only when there is a definition to read

    lines = [line.rstrip() for line in (read_text(path) or "").removeprefix(BOM).splitlines()]
    if lines[:1] != ["---"] or "---" not in lines[1:]:
        raise UserError("error.no_frontmatter", path=path)
    # The client accepts descriptions that are not valid YAML, so only the lines that we need are parsed.
    wanted = [
        line for line in lines[1 : lines.index("---", 1)] if line.startswith(("name", "model", "effort"))
    ]
    try:
        fields = yaml.load("\n".join(wanted).expandtabs(1), yaml.BaseLoader)
    except yaml.YAMLError:
        fields = None
    if not isinstance(fields, dict):
        raise UserError("error.bad_frontmatter", path=path)
    return Payload(fields)
