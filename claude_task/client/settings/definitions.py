"""Reads the Markdown files that define subagents."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from claude_task.client.payload import Payload
from claude_task.client.settings.checkouts import agent_folders
from claude_task.client.settings.frontmatter import read_frontmatter
from claude_task.client.settings.plugins import Plugin
from claude_task.errors import UserError


class Definition(NamedTuple):
    path: str
    name: str
    model: str = ""
    effort: str = ""
    problem: UserError | None = None  # why the client skips this file, or a nearer one of the same name
    is_loaded: bool = False


def find_definitions(claude: str, folder: str, plugins: list[Plugin]) -> dict[str, Definition]:
    """By name. Of two with the same name, the one nearer to `folder` counts, unless the client skips it."""
    definitions: dict[str, Definition] = {}
    for definition in [*_own_definitions(claude, folder), *_plugin_definitions(plugins)]:
        nearer = definitions.setdefault(definition.name, definition)
        if definition.is_loaded and not nearer.is_loaded:
            definitions[definition.name] = definition._replace(problem=nearer.problem)
    return definitions


def _own_definitions(claude: str, folder: str) -> Iterator[Definition]:
    for root in [*agent_folders(folder), os.path.join(claude, "agents")]:
        for path in _markdown_files(root):
            yield _read_definition(path)


def _read_definition(path: str) -> Definition:
    try:
        fields = read_frontmatter(path)
    except UserError as error:
        return Definition(path, _stem(path), problem=error)
    except OSError as error:
        problem = UserError("error.file", path=path, problem=error.strerror)
        return Definition(path, _stem(path), problem=problem)
    name = fields["name"].text() or _stem(path)
    for required in ("name", "description"):
        if not fields[required].text():
            return Definition(path, name, problem=UserError("error.missing_field", path=path, field=required))
    return _definition(path, name, fields)


def _plugin_definitions(plugins: list[Plugin]) -> Iterator[Definition]:
    for plugin in plugins:
        for root in plugin.agent_paths:
            if os.path.isfile(root):
                yield _read_plugin_definition(root, [plugin.name])
            for path in _markdown_files(root):
                subfolders = os.path.relpath(path, root).split(os.sep)[:-1]
                yield _read_plugin_definition(path, [plugin.name, *subfolders])


def _read_plugin_definition(path: str, prefixes: list[str]) -> Definition:
    """The client loads every file of a plugin, whatever its frontmatter lacks."""
    try:
        fields = read_frontmatter(path)
    except UserError, OSError:
        fields = Payload(None)
    name = ":".join([*prefixes, fields["name"].text() or _stem(path)])
    return _definition(path, name, fields)


def _definition(path: str, name: str, fields: Payload) -> Definition:
    model = fields["model"].text().strip().lower()
    return Definition(path, name, model=model, effort=fields["effort"].text(), is_loaded=True)


def _markdown_files(root: str) -> Iterator[str]:
    visited = set()  # links can lead in a circle
    for folder, subfolders, names in os.walk(root, followlinks=True):
        real_folder = os.path.realpath(folder)
        if real_folder in visited:
            subfolders.clear()
            continue
        visited.add(real_folder)
        subfolders.sort()
        for name in sorted(names):
            path = os.path.join(folder, name)
            if name.endswith(".md") and os.path.isfile(path):  # reading a pipe would never end
                yield path


def _stem(path: str) -> str:
    return os.path.basename(path).removesuffix(".md")
