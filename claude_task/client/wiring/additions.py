"""Adds our entries to settings.json, and takes them out again."""

from copy import deepcopy
from typing import Any, NamedTuple

from claude_task.client.environment import Version
from claude_task.client.payload import Payload
from claude_task.client.settings.files import Settings
from claude_task.client.wiring import entries, mixed, shipped
from claude_task.client.wiring.stored import is_wholly_ours
from claude_task.errors import UserError

type Keys = tuple[str, ...]  # the way to one setting, from the top of the file


class Addition(NamedTuple):
    """An entry that does not bear our name, so that only a record can tell it from the user's own."""

    keys: Keys  # they lead to a list that holds the value, or to the value itself
    value: str


AGENT_CAP = Addition(("env", "CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS"), "4")  # earlier releases stored it
SANDBOX_WRITES = ("sandbox", "filesystem", "allowWrite")
HOLDING_TIMEOUT = 700_000  # 0.2.0 stored it, so it is not a key of the user's to carry over
SHELL_TOOLS = ("Bash", "PowerShell")
# Not `install *`: the client drops quotes, so that would also match the task "install deps".
ASKED_ARGUMENTS = (
    "--approve*", "* --approve*", "approve", "approve -*", "install", "install -*",
    "uninstall", "uninstall -*", "config", "config -*", "off", "off *",
    "queue cancel *", "queue first *", "queue -- *",
)  # fmt: skip


def permission_rules() -> list[Addition]:
    rules = []
    for tool in SHELL_TOOLS:
        rules.append(Addition(("permissions", "allow"), f"{tool}(claude-task *)"))
        for arguments in ASKED_ARGUMENTS:
            rules.append(Addition(("permissions", "ask"), f"{tool}(claude-task {arguments})"))
    return rules


def wire(
    bare: Settings, current: Settings, version: Version, state_folder: str, path: str
) -> tuple[Settings, list[Addition]]:
    """`bare` with our entries added, and the additions among those.

    Keys that the user has put on our entries in `current` are carried over.
    """
    wired = mixed.repointed(bare, path)
    _add_statusline(wired, current, path)
    _add_hooks(wired, current, version, path)
    return wired, _add_rules(wired, state_folder, path)


def unwire(settings: Settings, added: list[Addition]) -> Settings:
    """`settings` without what is wholly ours. Whatever the user has changed since stays as they left it."""
    bare = deepcopy(settings)
    has_our_statusline = is_wholly_ours(entries.statusline_command(bare))
    for addition in added:
        if has_our_statusline or addition.keys[0] != "statusLine":
            _take_out(bare, addition.keys, addition.value)
    if has_our_statusline:
        _restore_statusline(bare)
    for event in entries.our_hooks(settings):
        bare["hooks"][event] = _without_our_hooks(bare["hooks"][event])
        _take_out(bare, ("hooks", event), None)
    return bare


def presumed_additions(original: Settings, state_folder: str, with_cap: bool) -> list[Addition]:
    """What `install` would have added to `original`, for when there is no record of it."""
    candidates = _list_entries(state_folder)
    if with_cap:
        candidates.append(AGENT_CAP)
    return [addition for addition in candidates if not _holds(original, addition)]


def has_permission_rules(settings: Settings) -> bool:
    return all(_holds(settings, rule) for rule in permission_rules())


def _holds(settings: Settings, addition: Addition) -> bool:
    setting = Payload(settings)
    for key in addition.keys:
        setting = setting[key]
    if isinstance(setting.value, list):
        return addition.value in setting.value
    return str(setting.value) == addition.value


def _add_statusline(settings: Settings, current: Settings, path: str) -> None:
    if entries.has_our_statusline(settings):  # as part of the user's own command
        return
    theirs = _container(settings, ("statusLine",), dict, path)
    if not theirs and entries.has_our_statusline(current):
        theirs = current["statusLine"]
    ours = shipped.statusline_entry(entries.statusline_command(settings))
    if "refreshInterval" in theirs:
        ours.pop("refreshInterval", None)
    settings["statusLine"] = theirs | ours


def _add_hooks(settings: Settings, current: Settings, version: Version, path: str) -> None:
    within_theirs = [hook.purpose for hook in entries.our_hook_entries(settings)]
    earlier = {hook.purpose: hook.entry for hook in entries.our_hook_entries(current)}
    for event, groups in shipped.hook_entries(version).items():
        for group in groups:
            missing = []
            for entry in group["hooks"]:
                purpose = entries.Hook(event, group.get("matcher", ""), entry).purpose
                if purpose not in within_theirs:
                    kept = dict(earlier.get(purpose, {}))
                    kept.pop("shell", None)  # it belongs to the command that is being replaced
                    if kept.get("timeout") == HOLDING_TIMEOUT:
                        del kept["timeout"]
                    missing.append(kept | entry)
            if missing:
                _container(settings, ("hooks", event), list, path).append(group | {"hooks": missing})


def _list_entries(state_folder: str) -> list[Addition]:
    # Even with the sandbox off, since a project's settings can turn it on at any time.
    return [*permission_rules(), Addition(SANDBOX_WRITES, state_folder)]


def _add_rules(settings: Settings, state_folder: str, path: str) -> list[Addition]:
    added = []
    for rule in _list_entries(state_folder):
        present = _container(settings, rule.keys, list, path)
        if rule.value not in present:
            present.append(rule.value)
            added.append(rule)
    return added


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
        theirs = [hook.value for hook in hooks if not is_wholly_ours(hook["command"].text())]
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
