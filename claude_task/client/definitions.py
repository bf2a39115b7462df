"""Reads the Markdown files that define subagents."""

import os
from typing import NamedTuple

from claude_task.client.payload import Payload
from claude_task.client.settings import BOM, project_folders, read_text
from claude_task.errors import UserError

FENCE = "---"


class Definition(NamedTuple):
    path: str
    name: str
    model: str = ""
    effort: str = ""
    problem: UserError | None = None


def find_definitions(claude: str, folder: str) -> dict[str, Definition]:
    """By name. Of two with the same name, the one nearer to `folder` counts."""
    definitions: dict[str, Definition] = {}
    for root in [*project_folders(folder), claude]:
        for path in _markdown_files(os.path.join(root, "agents")):
            definition = _read_definition(path)
            definitions.setdefault(definition.name, definition)
    return definitions


def _markdown_files(root: str) -> list[str]:
    paths = []
    for folder, _, names in os.walk(root, followlinks=True):
        for name in sorted(names):
            if name.endswith(".md"):
                paths.append(os.path.join(folder, name))
    return paths


def _read_definition(path: str) -> Definition:
    stem = os.path.basename(path).removesuffix(".md")
    try:
        fields = _frontmatter(path)
    except UserError as error:
        return Definition(path, stem, problem=error)
    except OSError as error:
        return Definition(path, stem, problem=UserError("error.file", path=path, problem=error.strerror))
    return Definition(
        path=path,
        name=fields["name"].text() or stem,
        model=fields["model"].text().lower(),
        effort=fields["effort"].text(),
    )


def _frontmatter(path: str) -> Payload:
    import yaml  # 20 ms, so only when there is a definition to read

    text = (read_text(path) or "").removeprefix(BOM)
    lines = [line.rstrip() for line in text.splitlines()]
    if lines[:1] != [FENCE] or FENCE not in lines[1:]:
        raise UserError("error.no_frontmatter", path=path)
    # The client accepts descriptions that are not valid YAML, so only the lines that we need are parsed.
    wanted = []
    for line in lines[1 : lines.index(FENCE, 1)]:
        if line.startswith(("name", "model", "effort")):
            wanted.append(line)
    try:
        fields = yaml.load("\n".join(wanted).expandtabs(1), yaml.BaseLoader)
    except yaml.YAMLError:
        fields = None
    if not isinstance(fields, dict):
        raise UserError("error.bad_frontmatter", path=path)
    return Payload(fields)
