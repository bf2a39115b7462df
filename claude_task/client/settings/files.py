"""Reads Claude Code's settings, and the other text files that people edit by hand."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from claude_task.client.payload import Payload
from claude_task.errors import UserError

BOM = "\ufeff"
PLUGIN = os.path.join("skills", "task-limits")  # the client loads a plugin from here with no setting
type Settings = dict[str, Any]


def read_text(path: str) -> str | None:
    """The file as it is, with its BOM and its line endings."""
    try:
        with open(path, encoding="utf-8", newline="") as file:
            text = file.read()
    except FileNotFoundError:
        return None
    except UnicodeDecodeError:
        raise UserError("error.not_utf8", path=path) from None
    if "\0" in text:  # UTF-16 with no BOM
        raise UserError("error.not_utf8", path=path)
    return text


def line_ending(text: str) -> str:
    if "\r\n" in text:
        return "\r\n"
    return "\n"


def parse_settings(text: str | None, path: str) -> Settings:
    content = (text or "").removeprefix(BOM).rstrip()
    if not content:
        return {}
    try:
        settings = json.loads(content)
    except json.JSONDecodeError as error:
        raise UserError("error.settings_syntax", path=path, line=error.lineno, problem=error.msg) from None
    if not isinstance(settings, dict):
        raise UserError("error.settings_shape", path=path, setting="{ … }")
    return settings


def user_settings_path(claude: str) -> str:
    return os.path.join(claude, "settings.json")


def project_folders(folder: str) -> Iterator[str]:
    """The `.claude` folders that apply in `folder`, nearest first."""
    while folder and folder != os.path.expanduser("~"):
        yield os.path.join(folder, ".claude")
        if os.path.exists(os.path.join(folder, ".git")) or folder == os.path.dirname(folder):
            return
        folder = os.path.dirname(folder)


def read_settings(paths: list[str]) -> dict[str, Settings]:
    in_force = {}
    for path in paths:
        with suppress(UserError, OSError):
            in_force[path] = parse_settings(read_text(path), path)
    return in_force


def variable(name: str, in_force: dict[str, Settings]) -> str:
    """An environment variable as the client sees it: settings come before the shell."""
    for settings in in_force.values():
        value = Payload(settings)["env"][name].value
        if value:
            return str(value)
    return os.environ.get(name, "")


def disables_hooks(settings: Settings) -> bool:
    return settings.get("disableAllHooks") is True
