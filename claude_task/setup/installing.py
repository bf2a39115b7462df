"""`install` and `uninstall`. Both work out every change first, so a refusal leaves nothing half done."""

import os
import stat
from contextlib import suppress
from typing import NamedTuple

import msgspec

from claude_task.client import jsonedit, shipped, wiring
from claude_task.client.payload import Payload
from claude_task.client.settings import BOM, PLUGIN, Settings, parse_settings, read_text, user_settings_path
from claude_task.errors import UserError
from claude_task.store import files
from claude_task.store.home import Home, pin_home, pin_path


class Edit(msgspec.Struct, frozen=True):
    """One of the user's files, without and with our entries. None is a file that does not exist."""

    bare: str | None
    wired: str


class Receipt(msgspec.Struct, frozen=True):
    """What `install` did. It doubles as the backup that `uninstall` restores, byte for byte."""

    settings: Edit | None = None
    memory: Edit | None = None
    added: list[wiring.Addition] = []


class Changes(NamedTuple):
    writes: dict[str, str | None]  # by path, in order; None deletes
    receipt: Receipt | None = None
    version: shipped.Version = ()
    chained: str = ""
    events: list[str] = []


def plan_install(home: Home, language: str) -> Changes:
    settings_path, memory_path = user_files(home)
    bare_text, bare_memory = _bare_files(home)
    bare, version = parse_settings(bare_text, settings_path), shipped.client_version()
    wired, added = wiring.wire(bare, version, home.state, settings_path)
    settings = Edit(bare_text, _with_settings(bare_text, wired))
    memory = Edit(bare_memory, wiring.with_import(bare_memory or "", memory_path))
    # What already works stays where the user has since moved it.
    if parse_settings(current := read_text(settings_path), settings_path) == wired:
        settings = Edit(bare_text, current or "")
    if (current := read_text(memory_path)) and wiring.with_import(
        "", memory_path
    ).strip() in current.splitlines():
        memory = Edit(bare_memory, current)
    own = _own_files(home, language)
    if version < shipped.MODULES_SINCE:
        own |= {path: None for path in own if PLUGIN in path}
    writes = _real_changes(own | {settings_path: settings.wired, memory_path: memory.wired})
    chained = Payload(bare)["statusLine"]["command"].text()
    return Changes(writes, Receipt(settings, memory, added), version, chained, list(wiring.our_hooks(wired)))


def plan_uninstall(home: Home) -> Changes:
    writes = dict(zip(user_files(home), _bare_files(home), strict=True))
    return Changes(_real_changes(writes | dict.fromkeys(_own_files(home, "en"))))


def apply(home: Home, changes: Changes) -> None:
    receipt = _receipt_path(home)
    if changes.receipt:
        _back_up(home, changes.receipt)
        files.save(receipt, msgspec.to_builtins(changes.receipt), durable=True)
        pin_home(home.claude)
    for path, text in changes.writes.items():
        _write(path, text)
    if not changes.receipt:
        for path in (
            receipt,
            pin_path(home.claude),
            *(_backup_path(home, path) for path in user_files(home)),
        ):
            files.remove(path)
    for path in _own_files(home, "en"):
        _remove_empty_folders(os.path.dirname(path), home.claude)


def _receipt_path(home: Home) -> str:
    return os.path.join(home.installed, "receipt.json")


def _backup_path(home: Home, path: str) -> str:
    return os.path.join(home.installed, os.path.basename(path) + ".backup")


def user_files(home: Home) -> tuple[str, str]:
    return user_settings_path(home.claude), os.path.join(home.claude, "CLAUDE.md")


def _own_files(home: Home, language: str) -> dict[str, str | None]:
    own: dict[str, str | None] = {
        os.path.join(PLUGIN, name): text for name, text in shipped.plugin_files().items()
    }
    own[wiring.INSTRUCTIONS_PATH] = shipped.instructions(language)
    return {os.path.join(home.claude, name): text for name, text in own.items()}


def _bare_files(home: Home) -> tuple[str | None, str | None]:
    """settings.json and CLAUDE.md without our entries: the backups, unless the user has edited since."""
    receipt = files.load(_receipt_path(home), lambda f: msgspec.convert(f, Receipt))
    settings_path, memory_path = user_files(home)
    settings, memory = read_text(settings_path), read_text(memory_path)
    if receipt is None:  # if it was lost, the rules beside our hooks are ours; otherwise they are the user's
        is_wired = wiring.our_hooks(parse_settings(settings, settings_path))
        receipt = Receipt(added=wiring.RULE_ADDITIONS if is_wired else [])
    if receipt.settings and settings == receipt.settings.wired:
        settings = receipt.settings.bare
    elif (parsed := parse_settings(settings, settings_path)) != (
        bare := wiring.unwire(parsed, receipt.added)
    ):
        settings = _with_settings(settings, bare)
    if receipt.memory and memory == receipt.memory.wired:
        return settings, receipt.memory.bare
    return settings, memory and wiring.without_import(memory)


def _with_settings(text: str | None, settings: Settings) -> str:
    return jsonedit.edited(text if text and text.removeprefix(BOM).strip() else "{}\n", settings)


def _real_changes(writes: dict[str, str | None]) -> dict[str, str | None]:
    changed = {path: text for path, text in writes.items() if read_text(path) != text}
    for path in filter(os.path.exists, changed):
        if not os.stat(path).st_mode & stat.S_IWUSR or not os.access(
            os.path.dirname(os.path.realpath(path)), os.W_OK
        ):
            raise UserError("error.read_only", path=path)
    return changed


def _back_up(home: Home, receipt: Receipt) -> None:
    for path, edit in zip(user_files(home), (receipt.settings, receipt.memory), strict=True):
        if edit and edit.bare is not None:
            files.replace(_backup_path(home, path), edit.bare.encode(), durable=True)


def _write(path: str, text: str | None) -> None:
    target = os.path.realpath(path)  # a link stays a link
    if text is None:
        files.remove(target)
    else:
        mode = stat.S_IMODE(os.stat(target).st_mode) if os.path.exists(target) else 0o600
        files.replace(target, text.encode(), durable=True, mode=mode)


def _remove_empty_folders(folder: str, up_to: str) -> None:
    while len(folder) > len(up_to):
        with suppress(OSError):  # not empty
            os.rmdir(folder)
        folder = os.path.dirname(folder)
