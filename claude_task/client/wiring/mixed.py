"""Changes our part of the commands that someone else has added to, and leaves theirs as it is."""

from copy import deepcopy
from typing import Any

from claude_task.client.settings.files import Settings
from claude_task.client.wiring import entries, shipped
from claude_task.client.wiring.stored import mentions_us, our_part
from claude_task.errors import UserError


def repointed(settings: Settings, path: str) -> Settings:
    """`settings` with those commands calling this copy of the package."""
    changed = deepcopy(settings)
    for setting, entry in _our_entries(changed):
        part = our_part(entry["command"])
        if part is None or "script" not in part.slots:  # the user has said where we are
            continue
        script = shipped.HOOK_SCRIPT
        if setting == "statusLine":
            script = shipped.STATUSLINE_SCRIPT
        command = part.replaced_by(part.form, shipped.location(script))
        may_be_in_quotes = "'" in part.before or '"' in part.before
        if may_be_in_quotes and command.count("'") != entry["command"].count("'"):
            raise UserError("install.tangled", path=path, setting=setting)
        entry["command"] = command
    return changed


def without_us(settings: Settings, path: str) -> Settings:
    changed = deepcopy(settings)
    for setting, entry in _our_entries(changed):
        part = our_part(entry["command"])
        if part and "theirs" in part.slots:
            entry["command"] = part.replaced_by(part.dialect.their_line, {})
        elif part:
            entry["command"] = part.replaced_by(part.dialect.nothing, {})
        if mentions_us(entry["command"]):
            raise UserError("install.tangled", path=path, setting=setting)
    return changed


def _our_entries(settings: Settings) -> list[tuple[str, dict[str, Any]]]:
    """Each with the name of its setting."""
    named = [(f"hooks.{hook.event}", hook.entry) for hook in entries.our_hook_entries(settings)]
    if entries.has_our_statusline(settings):
        named.append(("statusLine", settings["statusLine"]))
    return named
