"""Settings of the user's own that keep Claude from running claude-task, or claude-task from writing."""

import os
from fnmatch import fnmatchcase
from typing import NamedTuple

from claude_task.client.payload import Payload
from claude_task.client.settings.files import Settings

SHELL_TOOLS = ("Bash", "PowerShell")
AN_ESTIMATE = "claude-task Fix the parser 20 --turns 12"  # as rules see it: the client drops quotes


class Rule(NamedTuple):
    path: str
    kind: str
    text: str


def overriding_rules(in_force: dict[str, Settings]) -> list[Rule]:
    """An `ask` or `deny` rule beats any `allow` rule."""
    rules = []
    for path, settings in in_force.items():
        for kind in ("deny", "ask"):
            for entry in Payload(settings)["permissions"][kind].each():
                if _covers_an_estimate(entry.text()):
                    rules.append(Rule(path, kind, entry.text()))
    return rules


def sandbox_without_access(in_force: dict[str, Settings], folder: str) -> str:
    """The settings file that turns the sandbox on, unless one lets claude-task write to `folder`."""
    for settings in in_force.values():
        sandbox = Payload(settings)["sandbox"]
        for entry in sandbox["filesystem"]["allowWrite"].each():
            if _holds(entry.text(), folder):
                return ""
        for entry in sandbox["excludedCommands"].each():
            if entry.text().startswith("claude-task"):
                return ""
    for path, settings in in_force.items():  # the strongest file that says anything decides
        enabled = Payload(settings)["sandbox"]["enabled"].value
        if enabled:
            return path
        if enabled is False:
            break
    return ""


def _covers_an_estimate(rule: str) -> bool:
    tool, _, pattern = rule.removesuffix(")").partition("(")
    if not any(fnmatchcase(name, tool) for name in SHELL_TOOLS):
        return False
    return fnmatchcase(AN_ESTIMATE, pattern.replace(":*", " *") or "*")


def _holds(allowed: str, folder: str) -> bool:
    parent = os.path.normpath(os.path.expanduser(allowed.replace("//", "/")))
    return bool(allowed) and (folder + os.sep).startswith(parent.rstrip(os.sep) + os.sep)
