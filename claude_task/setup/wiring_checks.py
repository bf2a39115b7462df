"""Checks each link from Claude Code to claude-task."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from typing import Literal, NamedTuple

from claude_task.client.environment import Version
from claude_task.client.settings.files import (
    PLUGIN,
    disables_hooks,
    parse_settings,
    read_text,
    user_settings_path,
)
from claude_task.client.settings.session import SessionSettings
from claude_task.client.wiring import additions, entries, memory, shipped
from claude_task.client.wiring.obstacles import overriding_rules, sandbox_without_access
from claude_task.client.wiring.shell import run_trial
from claude_task.errors import UserError
from claude_task.store import errorlog
from claude_task.store.home import Home, home_in
from claude_task.store.stamp import load_stamp

TRIAL_SECONDS = 20  # far more than even a cold start needs

type Problem = UserError | str  # in the catalogue's words, or in a failed command's own


class Check(NamedTuple):
    level: Literal["ok", "warn", "fail"]
    key: str  # in the message catalogue
    details: dict[str, object] = {}


def check_wiring(home: Home, folder: str) -> Iterator[Check]:
    path = user_settings_path(home.claude)
    settings = parse_settings(read_text(path), path)
    hooks = entries.our_hooks(settings)
    statusline_commands = []
    if entries.has_our_statusline(settings):
        statusline_commands.append(entries.statusline_command(settings))
    hook_commands = []
    for commands in hooks.values():
        hook_commands += commands
    if not statusline_commands and not hook_commands:
        yield Check("fail", "doctor.not_installed", {"path": path})
        return
    yield _check_commands("statusline", statusline_commands)
    yield _check_commands("hooks", hook_commands)
    version = shipped.client_version(home.claude)
    stamp = load_stamp(home)
    if stamp and stamp.is_outdated(version):  # what it lacks is no fault, and one line says it all
        yield Check("warn", "doctor.outdated")
    else:
        yield from _check_events(list(hooks), version)
        yield _check_plugin(home)
        yield _require("permissions", additions.has_permission_rules(settings))
    yield _require("instructions", memory.has_instructions(home.claude))
    yield _require("path", shutil.which("claude-task") is not None)
    yield from _check_obstacles(home, folder)


def _check_commands(name: str, commands: list[str]) -> Check:
    if not commands:
        return Check("fail", f"doctor.{name}_broken", {"problem": UserError("doctor.problem.missing")})
    for command in {entries.own_part(command) for command in commands}:
        problem = _problem_with(command)
        if problem:
            return Check("fail", f"doctor.{name}_broken", {"problem": problem})
    return Check("ok", f"doctor.{name}")


def _problem_with(command: str) -> Problem | None:
    """Run a stored command as the client would, but on a throwaway state folder."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            process = run_trial(command, folder, {"CLAUDE_TASK_HOME": folder}, TRIAL_SECONDS)
        except subprocess.TimeoutExpired:
            return UserError("doctor.problem.timeout", seconds=TRIAL_SECONDS)
        logged = errorlog.errors_since(home_in(folder, folder), 0)
    if logged:
        return logged[-1]
    if process.returncode == 0:
        return None
    error_lines = process.stderr.decode(errors="replace").strip().splitlines()
    if error_lines:
        return error_lines[-1]
    return UserError("doctor.problem.exit", code=process.returncode)


def _check_events(wired: list[str], version: Version) -> Iterator[Check]:
    wanted = shipped.hook_entries(version)
    missing = [event for event in wanted if event not in wired]
    if missing:
        yield Check("fail", "doctor.events_missing", {"events": ", ".join(missing)})
    unknown = [event for event in wired if event not in wanted]
    if version and unknown:
        yield Check("fail", "doctor.events_unknown", {"events": ", ".join(unknown)})


def _check_obstacles(home: Home, folder: str) -> Iterator[Check]:
    in_force = SessionSettings(home.claude, folder).in_force
    for rule in overriding_rules(in_force):
        yield Check(
            "fail", "doctor.overriding_rule", {"kind": rule.kind, "rule": rule.text, "path": rule.path}
        )
    sandboxed_in = sandbox_without_access(in_force, home.state)
    if sandboxed_in:
        yield Check("fail", "doctor.sandbox", {"path": sandboxed_in, "state": home.state})
    for path, settings in in_force.items():
        if disables_hooks(settings):
            yield Check("fail", "doctor.hooks_disabled", {"path": path})
        if path != user_settings_path(home.claude) and entries.has_other_statusline(settings):
            yield Check("warn", "doctor.project_statusline", {"path": path})


def _check_plugin(home: Home) -> Check:
    for name, text in shipped.plugin_files().items():
        if read_text(os.path.join(home.claude, PLUGIN, name)) != text:
            return Check("warn", "doctor.plugin_broken")
    return Check("ok", "doctor.plugin")


def _require(name: str, holds: bool) -> Check:
    if holds:
        return Check("ok", f"doctor.{name}")
    return Check("fail", f"doctor.{name}_broken")
