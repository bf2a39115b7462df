"""Adds our entries to settings.json, and takes them out again."""

import shlex
from copy import deepcopy
from typing import Any, NamedTuple

from claude_task.client import entries, shipped
from claude_task.client.payload import Payload
from claude_task.client.settings import Settings
from claude_task.client.status import CHAIN_OPTION
from claude_task.errors import UserError
from claude_task.model.decision.verdict import MOST_AGENTS

Keys = tuple[str, ...]  # the way to one setting, from the top of the file


class Addition(NamedTuple):
    """An entry that does not bear our name, so that only a record can tell it from the user's own."""

    keys: Keys  # they lead to a list that holds the value, or to the value itself
    value: str


AGENT_CAP = "CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS"
ALLOW = ("permissions", "allow")
ASK = ("permissions", "ask")
PERMISSION_RULES = (
    Addition(ALLOW, "Bash(claude-task *)"),
    Addition(ASK, "Bash(claude-task --approve*)"),
    Addition(ASK, "Bash(claude-task * --approve*)"),
    # Not `install *`: the client drops quotes, so that would also match the task "install deps".
    Addition(ASK, "Bash(claude-task install)"),
    Addition(ASK, "Bash(claude-task install -*)"),
    Addition(ASK, "Bash(claude-task uninstall)"),
    Addition(ASK, "Bash(claude-task uninstall -*)"),
)


def wire(
    settings: Settings, version: shipped.Version, state_folder: str, path: str
) -> tuple[Settings, list[Addition]]:
    """Bare `settings` with our entries added, and the additions among those."""
    wired = deepcopy(settings)
    refresh = _add_statusline(wired, path)
    for event, groups in shipped.hook_entries(version).items():
        _container(wired, ("hooks", event), list, path).extend(groups)
    rules = _add_rules(wired, state_folder, path)
    cap = _add_agent_cap(wired, path)
    return wired, rules + cap + refresh


def unwire(settings: Settings, added: list[Addition]) -> Settings:
    """`settings` without what is ours. Whatever the user has changed since stays as they left it."""
    bare = deepcopy(settings)
    has_our_statusline = entries.has_our_statusline(bare)
    for addition in added:
        if has_our_statusline or addition.keys[0] != "statusLine":
            _take_out(bare, addition.keys, addition.value)
    if has_our_statusline:
        _restore_statusline(bare)
    for event in entries.our_hooks(settings):
        bare["hooks"][event] = _without_our_hooks(bare["hooks"][event])
        _take_out(bare, ("hooks", event), None)
    return bare


def has_permission_rules(settings: Settings) -> bool:
    for rule in PERMISSION_RULES:
        section, kind = rule.keys
        present = [entry.text() for entry in Payload(settings)[section][kind].each()]
        if rule.value not in present:
            return False
    return True


def _add_statusline(settings: Settings, path: str) -> list[Addition]:
    theirs = _container(settings, ("statusLine",), dict, path)
    ours = shipped.statusline_entry()
    their_command = entries.statusline_command(settings)
    if their_command:
        ours["command"] += f" {CHAIN_OPTION} {shlex.quote(their_command)}"
    settings["statusLine"] = theirs | ours
    if "refreshInterval" in theirs:
        settings["statusLine"]["refreshInterval"] = theirs["refreshInterval"]
        return []
    return [Addition(("statusLine", "refreshInterval"), str(ours["refreshInterval"]))]


def _add_rules(settings: Settings, state_folder: str, path: str) -> list[Addition]:
    wanted = list(PERMISSION_RULES)
    if Payload(settings)["sandbox"]["enabled"].value:
        wanted.append(Addition(("sandbox", "filesystem", "allowWrite"), state_folder))
    added = []
    for rule in wanted:
        present = _container(settings, rule.keys, list, path)
        if rule.value not in present:
            present.append(rule.value)
            added.append(rule)
    return added


def _add_agent_cap(settings: Settings, path: str) -> list[Addition]:
    variables = _container(settings, ("env",), dict, path)
    if AGENT_CAP in variables:
        return []
    variables[AGENT_CAP] = str(MOST_AGENTS)
    return [Addition(("env", AGENT_CAP), str(MOST_AGENTS))]


def _restore_statusline(settings: Settings) -> None:
    their_command = entries.chained_command(settings["statusLine"]["command"])
    if their_command:
        settings["statusLine"]["command"] = their_command
    else:
        del settings["statusLine"]


def _without_our_hooks(groups: list[Any]) -> list[Any]:
    kept = []
    for group in groups:
        hooks = Payload(group)["hooks"].each()
        theirs = [hook.value for hook in hooks if not entries.is_ours(hook)]
        if theirs:
            kept.append(group | {"hooks": theirs})
        elif not hooks and group is not None:  # empty or malformed, and not by our doing
            kept.append(group)
    return kept


def _container(settings: Settings, keys: Keys, kind: type, path: str) -> Any:
    """The list or object at `keys`, made if it is missing."""
    parent = settings
    if len(keys) > 1:
        parent = _container(settings, keys[:-1], dict, path)
    key = keys[-1]
    if parent.get(key) is None:
        parent[key] = kind()
    if not isinstance(parent[key], kind):
        raise UserError("error.settings_shape", path=path, setting=".".join(keys))
    return parent[key]


def _take_out(parent: Any, keys: Keys, value: str | None) -> None:
    """Remove `value` from the place that `keys` lead to, and every container that this leaves empty."""
    key, deeper_keys = keys[0], keys[1:]
    if not isinstance(parent, dict) or key not in parent:
        return
    child = parent[key]
    if deeper_keys:
        _take_out(child, deeper_keys, value)
    elif isinstance(child, list) and value in child:
        child.remove(value)
    if child in ({}, []) or str(child) == value:
        del parent[key]
