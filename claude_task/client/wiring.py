"""Adds our entries to settings.json and CLAUDE.md, and takes them out again."""

import os
import re
import shlex
from copy import deepcopy
from typing import Any

from claude_task.client import shipped
from claude_task.client.payload import Payload
from claude_task.client.settings import BOM, Settings
from claude_task.client.status import CHAIN_OPTION
from claude_task.errors import UserError
from claude_task.model.decision.verdict import MOST_AGENTS

AGENT_CAP = "CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS"
INSTRUCTIONS_PATH = "claude-task/CLAUDE.md"
RULES = {
    "allow": ["Bash(claude-task *)"],
    "ask": [
        "Bash(claude-task --approve*)",
        "Bash(claude-task * --approve*)",
        # Not `install *`: the client drops quotes, so that would also match the task "install deps".
        "Bash(claude-task install)",
        "Bash(claude-task install -*)",
        "Bash(claude-task uninstall)",
        "Bash(claude-task uninstall -*)",
    ],
}

Addition = tuple[str, ...]  # the keys that lead to a list or a variable, then the value that we put there
RULE_ADDITIONS: list[Addition] = [
    ("permissions", kind, rule) for kind, rules in RULES.items() for rule in rules
]


def wire(
    settings: Settings, version: shipped.Version, state_folder: str, path: str
) -> tuple[Settings, list[Addition]]:
    """Bare `settings` with our entries added, and a list of those entries that do not bear our name."""
    wired = deepcopy(settings)
    theirs = _at(wired, ["statusLine"], dict, path)
    ours = shipped.statusline_entry()
    if chained := Payload(theirs)["command"].text():
        ours["command"] += f" {CHAIN_OPTION} {shlex.quote(chained)}"
    wired["statusLine"] = theirs | ours | {key: theirs[key] for key in ("refreshInterval",) if key in theirs}
    for event, groups in shipped.hook_entries(version).items():
        _at(wired, ["hooks", event], list, path).extend(groups)
    wanted = list(RULE_ADDITIONS)
    if Payload(settings)["sandbox"]["enabled"].value:
        wanted.append(("sandbox", "filesystem", "allowWrite", state_folder))
    added = []
    for *keys, value in wanted:
        if value not in (values := _at(wired, keys, list, path)):
            values.append(value)
            added.append((*keys, value))
    if AGENT_CAP not in (variables := _at(wired, ["env"], dict, path)):
        variables[AGENT_CAP] = str(MOST_AGENTS)
        added.append(("env", AGENT_CAP, str(MOST_AGENTS)))
    if "refreshInterval" not in theirs:
        added.append(("statusLine", "refreshInterval", str(ours["refreshInterval"])))
    return wired, added


def unwire(settings: Settings, added: list[Addition]) -> Settings:
    """`settings` without what is ours. Whatever the user has changed since stays as they left it."""
    bare = deepcopy(settings)
    is_our_line = is_ours(Payload(bare)["statusLine"])
    for *keys, value in added:
        if is_our_line or keys[0] != "statusLine":
            _take_out(bare, keys, value)
    if is_our_line:
        bare["statusLine"]["command"] = chained_command(bare["statusLine"]["command"])
        if not bare["statusLine"]["command"]:
            del bare["statusLine"]
    for event in our_hooks(settings):
        groups = [group for group in map(_without_our_hooks, bare["hooks"][event]) if group is not None]
        bare["hooks"][event] = groups
        _take_out(bare, ["hooks", event], None)
    return bare


def is_ours(entry: Payload) -> bool:
    own = own_part(entry["command"].text())
    return bool(
        re.search(r"claude_task_(hook|statusline)\.py|(^|/)claude-task-(hook|statusline)['\"]?$", own)
    )


def own_part(command: str) -> str:
    """A stored command without the status line that it chains to, or the ending that hides its failure."""
    return command.partition(f" {CHAIN_OPTION} ")[0].removesuffix(shipped.FAIL_OPEN)


def chained_command(command: str) -> str:
    return "".join(shlex.split(command.partition(f" {CHAIN_OPTION} ")[2])[:1])


def our_hooks(settings: Settings) -> dict[str, list[str]]:
    """Our commands, by event."""
    hooks = Payload(settings)["hooks"]
    found = {
        event: [
            hook["command"].text()
            for group in hooks[event].each()
            for hook in group["hooks"].each()
            if is_ours(hook)
        ]
        for event in (hooks.value if isinstance(hooks.value, dict) else ())
    }
    return {event: commands for event, commands in found.items() if commands}


def _without_our_hooks(group: Any) -> Any:
    hooks = Payload(group)["hooks"].each()
    theirs = [hook.value for hook in hooks if not is_ours(hook)]
    return group if len(theirs) == len(hooks) else group | {"hooks": theirs} if theirs else None


def _at(settings: Settings, keys: list[str], kind: type, path: str) -> Any:
    """The container at `keys`, made if it is missing."""
    value: Any = settings
    for depth, key in enumerate(keys, 1):
        expected = kind if depth == len(keys) else dict
        if value.get(key) is None:
            value[key] = expected()
        if not isinstance(value := value[key], expected):
            raise UserError("error.settings_shape", path=path, setting=".".join(keys[:depth]))
    return value


def _take_out(parent: Any, keys: list[str], value: str | None) -> None:
    """Remove `value` from the place that `keys` lead to, and every container that this leaves empty."""
    if not isinstance(parent, dict) or keys[0] not in parent:
        return
    child = parent[keys[0]]
    if keys[1:]:
        _take_out(child, keys[1:], value)
    elif isinstance(child, list) and value in child:
        child.remove(value)
    if child in ({}, []) or str(child) == value:
        del parent[keys[0]]


def with_import(text: str, path: str) -> str:
    """The text of the CLAUDE.md at `path`, with a last line that imports our instructions."""
    target = INSTRUCTIONS_PATH
    if os.path.islink(path):  # a relative import would start from wherever the link leads
        target = os.path.join(os.path.dirname(path), target).replace(os.sep, "/").replace(" ", "\\ ")
    newline = "\r\n" if "\r\n" in text else "\n"
    gap = "" if text in ("", BOM) else newline if text.endswith("\n") else 2 * newline
    return f"{text}{gap}@{target}{newline}"


def without_import(text: str) -> str:
    line = rf"@(\S.*/)?{re.escape(INSTRUCTIONS_PATH)}[ \t]*(\r?\n|\Z)"
    return re.sub(rf"(?m)(^\r?\n(?={line}\Z))?(^|(?<={BOM})){line}", "", text)
