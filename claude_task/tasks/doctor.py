"""`doctor`: checks each link from Claude Code to a verdict, and the model of each subagent."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from typing import Literal, NamedTuple

from claude_task.client import shipped, wiring
from claude_task.client.agents import BUILT_IN, MODEL_VARIABLE, Agents, Resolved
from claude_task.client.environment import Caller
from claude_task.client.payload import Payload
from claude_task.client.settings import (
    PLUGIN,
    parse_settings,
    read_text,
    settings_in_force,
    user_settings_path,
)
from claude_task.client.shell import shell_command
from claude_task.errors import UserError
from claude_task.model.prices import PriceList
from claude_task.store import errorlog
from claude_task.store.home import Home
from claude_task.tasks.opening import opened
from claude_task.tasks.sessions import conversation

COSTLY = ("opus", "fable")
IGNORES_EFFORT = (
    "claude-haiku-4",
    "claude-3-",
    "claude-sonnet-4-0",
    "claude-sonnet-4-5",
    "claude-opus-4-0",
    "claude-opus-4-1",
)


class Check(NamedTuple):
    level: Literal["ok", "warn", "fail"]
    key: str  # in the message catalogue
    details: dict[str, object] = {}


class Diagnosis(NamedTuple):
    checks: list[Check]
    parent: str
    agents: dict[str, Resolved]

    @property
    def is_sound(self) -> bool:
        return all(check.level != "fail" for check in self.checks)


def diagnose(home: Home, caller: Caller, now: float) -> Diagnosis:
    checks = [Check("ok", "doctor.folders", {"state": home.state, "config": home.config})]
    parent, agents = "", {}
    try:
        checks += _wiring(home, caller.folder)
    except UserError as error:
        checks.append(Check("fail", error.key, error.details))
    try:
        with opened(home, now) as workspace:
            parent, prices = workspace.prices[conversation(workspace, caller).model].model, workspace.prices
            checks.append(_reading([reading.at for reading in workspace.limits.values()], now))
        known = Agents(home.claude, caller.folder)
        for kind in dict.fromkeys([*BUILT_IN, *known.definitions]):
            model, source = known.resolve(kind, "", parent)
            agents[kind] = Resolved(prices[model].model, source)
        checks += _subagents(known, agents, prices)
        errors = errorlog.errors_since(home, now - 7 * 86400)
        details = (
            {"count": len(errors), "last": errors[-1], "path": errorlog.log_path(home)} if errors else {}
        )
        checks.append(Check("warn", "doctor.errors", details) if errors else Check("ok", "doctor.no_errors"))
    except UserError as error:
        checks.append(Check("fail", error.key, error.details))
    return Diagnosis(checks, parent, agents)


def _wiring(home: Home, folder: str) -> Iterator[Check]:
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
    rules = Payload(settings)["permissions"]
    held = all(rule in [r.text() for r in rules[kind].each()] for _, kind, rule in wiring.RULE_ADDITIONS)
    yield _check("permissions", held)
    memory = read_text(os.path.join(home.claude, "CLAUDE.md")) or ""
    has_text = os.path.exists(os.path.join(home.claude, wiring.INSTRUCTIONS_PATH))
    yield _check("instructions", has_text and wiring.without_import(memory) != memory)
    yield _check("path", shutil.which("claude-task") is not None)
    plugin = os.path.join(home.claude, PLUGIN)
    current = all(
        read_text(os.path.join(plugin, name)) == text for name, text in shipped.plugin_files().items()
    )
    yield Check("ok", "doctor.plugin") if current else Check("warn", "doctor.plugin_broken")


def _check(name: str, holds: bool) -> Check:
    return Check("ok", f"doctor.{name}") if holds else Check("fail", f"doctor.{name}_broken")


def _runs(name: str, commands: list[str]) -> Check:
    """Run the stored commands as the client would, but on a throwaway state folder."""
    problem = "" if commands else "not in settings.json"
    payload = json.dumps({"session_id": "doctor", "hook_event_name": "Stop"}).encode()
    for command in set(map(wiring.own_part, commands)):
        with tempfile.TemporaryDirectory() as folder:
            scratch = os.environ | {"CLAUDE_TASK_HOME": folder, "CLAUDE_CONFIG_DIR": folder}
            ran = subprocess.run(
                shell_command(command), input=payload, capture_output=True, env=scratch, timeout=30
            )
            logged = errorlog.errors_since(Home(folder, folder, folder, ""), 0)
        if ran.returncode or logged:
            problem = (
                logged
                or ran.stderr.decode(errors="replace").strip().splitlines()
                or [f"exit {ran.returncode}"]
            )[-1]
    return (
        Check("fail", f"doctor.{name}_broken", {"problem": problem})
        if problem
        else Check("ok", f"doctor.{name}")
    )


def _overrides(home: Home, folder: str, user_path: str) -> Iterator[Check]:
    for path, settings in settings_in_force(home.claude, folder).items():
        if settings["disableAllHooks"].value is True:
            yield Check("fail", "doctor.hooks_disabled", {"path": path})
        if path != user_path and settings["statusLine"].value and not wiring.is_ours(settings["statusLine"]):
            yield Check("warn", "doctor.project_statusline", {"path": path})


def _reading(times: list[float], now: float) -> Check:
    if not times:
        return Check("warn", "doctor.no_reading")
    age = now - max(times)
    return (
        Check("ok", "doctor.reading", {"age": age})
        if age < 86400
        else Check("warn", "doctor.old_reading", {"age": age})
    )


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
