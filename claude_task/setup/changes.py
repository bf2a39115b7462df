"""Works out every change of `install` or `uninstall` first, so that a refusal leaves nothing half done."""

import os
import stat
from typing import NamedTuple

from claude_task.client.environment import Version
from claude_task.client.settings.files import (
    BOM,
    PLUGIN,
    Settings,
    parse_settings,
    read_text,
    user_settings_path,
)
from claude_task.client.wiring import additions, entries, jsonedit, memory, mixed, shipped
from claude_task.errors import UserError
from claude_task.setup.receipt import Edit, Receipt, load_backup, load_receipt, record_files
from claude_task.store.home import Home
from claude_task.store.stamp import Stamp, load_stamp

LAST_WIRING_WITH_A_CAP = 2

type Writes = dict[str, str | None]  # by path, in order; None deletes


class Changes(NamedTuple):
    writes: Writes
    receipt: Receipt | None = None  # None for `uninstall`
    version: Version = ()
    chained: str = ""
    events: list[str] = []
    stamp: Stamp | None = None  # if the stored one is out of date

    @property
    def is_empty(self) -> bool:
        return not self.writes and self.stamp is None


def changes_to_install(home: Home, language: str, now: float) -> Changes:
    settings_path, memory_path = user_files(home)
    bare_text, bare_memory = _bare_files(home)
    bare = parse_settings(bare_text, settings_path)
    version = shipped.client_version(home.claude)
    if version and version < shipped.OLDEST_CLIENT:
        found, oldest = (".".join(map(str, parts)) for parts in (version, shipped.OLDEST_CLIENT))
        raise UserError("error.old_client", found=found, oldest=oldest)
    current = parse_settings(read_text(settings_path), settings_path)
    wired, added = additions.wire(bare, current, version, home.state, settings_path)
    settings_edit = _edit_settings(settings_path, bare_text, wired)
    memory_edit = _edit_memory(memory_path, bare_memory)

    writes = _own_files(home, language)
    if not shipped.takes_plugin(version):
        for path in _plugin_files(home):
            writes[path] = None
    writes[settings_path] = settings_edit.wired
    writes[memory_path] = memory_edit.wired
    writes = _real_changes(writes)
    stamp: Stamp | None = Stamp(now, next_client=list(shipped.next_floor(version)))
    stored = load_stamp(home)
    if not writes and stored and stored._replace(at=now) == stamp:
        stamp = None
    return Changes(
        writes=writes,
        stamp=stamp,
        receipt=Receipt(settings_edit, memory_edit, added),
        version=version,
        chained=entries.chained_command(entries.statusline_command(wired)),
        events=list(entries.our_hooks(wired)),
    )


def changes_to_uninstall(home: Home) -> Changes:
    settings_path, memory_path = user_files(home)
    bare_text, bare_memory = _bare_files(home)
    bare = parse_settings(bare_text, settings_path)
    theirs = mixed.without_us(bare, settings_path)
    if theirs != bare:
        bare_text = _with_settings(bare_text, theirs)
    writes = {settings_path: bare_text, memory_path: bare_memory}
    for path in own_paths(home):
        writes[path] = None
    return Changes(_real_changes(writes) | dict.fromkeys(record_files(home)))


def user_files(home: Home) -> tuple[str, str]:
    return user_settings_path(home.claude), memory.user_memory_path(home.claude)


def own_paths(home: Home) -> list[str]:
    """The files in Claude Code's folder that are wholly ours. They are the same in every language."""
    return list(_own_files(home, "en"))


def _own_files(home: Home, language: str) -> Writes:
    own = _plugin_files(home)
    own[os.path.join(home.claude, memory.INSTRUCTIONS_PATH)] = shipped.instructions(language)
    return own


def _plugin_files(home: Home) -> Writes:
    plugin: Writes = {}
    for name, text in shipped.plugin_files().items():
        plugin[os.path.join(home.claude, PLUGIN, name)] = text
    return plugin


def _edit_settings(path: str, bare: str | None, wired: Settings) -> Edit:
    current = read_text(path)
    if current and parse_settings(current, path) == wired:  # it works, so the user's layout stays
        return Edit(bare, current)
    return Edit(bare, _with_settings(bare, wired))


def _edit_memory(path: str, bare: str | None) -> Edit:
    current = read_text(path)
    if current and memory.has_live_import(current, path):  # it stays where the user moved it
        return Edit(bare, current)
    return Edit(bare, memory.with_import(bare or "", path))


def _bare_files(home: Home) -> tuple[str | None, str | None]:
    """settings.json and CLAUDE.md without our entries: the backups, unless the user has edited since."""
    settings_path, memory_path = user_files(home)
    receipt = load_receipt(home)
    if receipt is None:
        receipt = _presumed_receipt(home, settings_path)
    return _bare_settings(settings_path, receipt), _bare_memory(memory_path, receipt)


def _presumed_receipt(home: Home, settings_path: str) -> Receipt:
    """Our hooks show that a receipt was lost, so the rules that the backup lacks are ours."""
    settings = parse_settings(read_text(settings_path), settings_path)
    if not entries.our_hooks(settings):
        return Receipt()
    backup = load_backup(home, settings_path) or b""
    try:
        original = parse_settings(backup.decode(errors="replace"), settings_path)
    except UserError:
        original = {}
    stamp = load_stamp(home)
    with_cap = stamp is None or stamp.wiring <= LAST_WIRING_WITH_A_CAP
    return Receipt(added=additions.presumed_additions(original, home.state, with_cap))


def _bare_settings(path: str, receipt: Receipt) -> str | None:
    text = read_text(path)
    if receipt.settings and text == receipt.settings.wired:
        return receipt.settings.bare
    current = parse_settings(text, path)
    bare = additions.unwire(current, receipt.added)
    if bare == current:
        return text
    return _with_settings(text, bare)


def _bare_memory(path: str, receipt: Receipt) -> str | None:
    text = read_text(path)
    if text is None:
        return None
    if receipt.memory and text == receipt.memory.wired:
        return receipt.memory.bare
    return memory.without_import(text)


def _with_settings(text: str | None, settings: Settings) -> str:
    if text is None or not text.removeprefix(BOM).strip():
        text = "{}\n"
    return jsonedit.edited(text, settings)


def _real_changes(writes: Writes) -> Writes:
    changed = {path: text for path, text in writes.items() if read_text(path) != text}
    for path in changed:
        if os.path.exists(path) and not _is_writable(path):
            raise UserError("error.read_only", path=path)
    return changed


def _is_writable(path: str) -> bool:
    folder = os.path.dirname(os.path.realpath(path))
    return bool(os.stat(path).st_mode & stat.S_IWUSR) and os.access(folder, os.W_OK)
