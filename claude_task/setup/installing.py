"""Makes the changes that `install` or `uninstall` has planned."""

import os
import stat
from contextlib import suppress

from claude_task.setup.changes import Changes, own_paths, user_files
from claude_task.setup.receipt import Receipt, save_backup, save_receipt
from claude_task.store import files
from claude_task.store.home import Home, pin_home
from claude_task.store.stamp import save_stamp

NEW_FILE_MODE = 0o600  # settings.json may come to hold secrets


def apply(home: Home, changes: Changes) -> None:
    # A path that is not UTF-8 fails here, before anything has changed.
    contents = {path: None if text is None else text.encode() for path, text in changes.writes.items()}
    # The record is written first and removed last, so that an interrupted run can still be undone.
    if changes.receipt:
        _record_installation(home, changes.receipt)
    for path, data in contents.items():
        _write(path, data)
    if changes.stamp:
        save_stamp(home, changes.stamp)
    for path in own_paths(home):
        _remove_empty_folders(os.path.dirname(path), home.claude)


def _record_installation(home: Home, receipt: Receipt) -> None:
    settings_path, memory_path = user_files(home)
    save_backup(home, settings_path, receipt.settings)
    save_backup(home, memory_path, receipt.memory)
    save_receipt(home, receipt)
    pin_home(home.claude)


def _write(path: str, data: bytes | None) -> None:
    target = os.path.realpath(path)  # a link stays a link
    if data is None:
        files.remove(target)
        files.remove(path)  # or a link to it would be left broken
        return
    mode = NEW_FILE_MODE
    if os.path.exists(target):
        mode = stat.S_IMODE(os.stat(target).st_mode)
    files.replace(target, data, durable=True, mode=mode)


def _remove_empty_folders(folder: str, up_to: str) -> None:
    while len(folder) > len(up_to):
        with suppress(OSError):  # not empty
            os.rmdir(folder)
        folder = os.path.dirname(folder)
