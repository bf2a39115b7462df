"""Checks each link from Claude Code to claude-task."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from typing import Literal, NamedTuple

from claude_task.client import shipped, wiring
from claude_task.client.payload import Payload
from claude_task.client.settings import (
    PLUGIN,
    parse_settings,
    read_text,
    settings_in_force,
    user_settings_path,
)
from claude_task.client.shell import shell_command
from claude_task.store import errorlog
from claude_task.store.home import Home, home_in


class Check(NamedTuple):
    level: Literal["ok", "warn", "fail"]
    key: str  # in the message catalogue
    details: dict[str, object] = {}


def check_wiring(home: Home, folder: str) -> Iterator[Check]:
    path, version = user_settings_path(home.claude), shipped.client_version()
    settings = parse_settings(read_text(path), path)
    line, hooks = Payload(settings)["statusLine"], wiring.our_hooks(settings)
    if not wiring.is_ours(line) and not hooks:
        yield Check("fail", "doctor.not_installed", {"path": path})
        return
    yield _runs("statusline", [line["command"].text()] if wiring.is_ours(line) else [])
    yield _runs("hooks", [command for commands in hooks.values() for command in commands])
    wanted = shipped.hook_entries(version)
    if missing := [event for event in wanted if event not in hooks]:
        yield Check("fail", "doctor.events_missing", {"events": ", ".join(missing)})
    if version and (unknown := [event for event in hooks if event not in wanted]):
        yield Check("fail", "doctor.events_unknown", {"events": ", ".join(unknown)})
    yield from _overrides(home, folder, path)
    yield from _for_the_model(home, Payload(settings)["permissions"])
    yield _plugin(home)


def _for_the_model(home: Home, rules: Payload) -> Iterator[Check]:
    """Whether Claude is told of the command, can find it, and may run it."""
    held = all(rule in [r.text() for r in rules[kind].each()] for _, kind, rule in wiring.RULE_ADDITIONS)
    yield _check("permissions", held)
    memory = read_text(os.path.join(home.claude, "CLAUDE.md")) or ""
    has_text = os.path.exists(os.path.join(home.claude, wiring.INSTRUCTIONS_PATH))
    yield _check("instructions", has_text and wiring.without_import(memory) != memory)
    yield _check("path", shutil.which("claude-task") is not None)


def _plugin(home: Home) -> Check:
    plugin = os.path.join(home.claude, PLUGIN)
    current = all(
        read_text(os.path.join(plugin, name)) == text for name, text in shipped.plugin_files().items()
    )
    return Check("ok", "doctor.plugin") if current else Check("warn", "doctor.plugin_broken")


def _check(name: str, holds: bool) -> Check:
    return Check("ok", f"doctor.{name}") if holds else Check("fail", f"doctor.{name}_broken")


def _runs(name: str, commands: list[str]) -> Check:
    problems = (
        map(_problem_with, set(map(wiring.own_part, commands))) if commands else ["not in settings.json"]
    )
    if problem := next(filter(None, problems), ""):
        return Check("fail", f"doctor.{name}_broken", {"problem": problem})
    return Check("ok", f"doctor.{name}")


def _problem_with(command: str) -> str:
    """Run a stored command as the client would, but on a throwaway state folder."""
    payload = json.dumps({"session_id": "doctor", "hook_event_name": "Stop"}).encode()
    with tempfile.TemporaryDirectory() as folder:
        scratch = os.environ | {"CLAUDE_TASK_HOME": folder, "CLAUDE_CONFIG_DIR": folder}
        try:
            ran = subprocess.run(
                shell_command(command), input=payload, capture_output=True, env=scratch, timeout=20
            )
        except subprocess.TimeoutExpired:
            return "no answer in 20 s"
        if logged := errorlog.errors_since(home_in(folder, folder), 0):
            return logged[-1]
    said = ran.stderr.decode(errors="replace").strip().splitlines()
    return (said[-1] if said else f"exit {ran.returncode}") if ran.returncode else ""


def _overrides(home: Home, folder: str, user_path: str) -> Iterator[Check]:
    for path, settings in settings_in_force(home.claude, folder).items():
        if settings["disableAllHooks"].value is True:
            yield Check("fail", "doctor.hooks_disabled", {"path": path})
        if path != user_path and settings["statusLine"].value and not wiring.is_ours(settings["statusLine"]):
            yield Check("warn", "doctor.project_statusline", {"path": path})
