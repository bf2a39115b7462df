"""The record of what `install` did, and the backups beside it."""

import os
from typing import Any

import msgspec

from claude_task.client.wiring.additions import Addition
from claude_task.store import files
from claude_task.store.home import Home, pin_path
from claude_task.store.stamp import stamp_path

BACKUP = ".backup"


class Edit(msgspec.Struct, frozen=True):
    """One of the user's files, without and with our entries. None is a file that does not exist."""

    bare: str | None
    wired: str


class Receipt(msgspec.Struct, frozen=True):
    """What `install` did. It doubles as the backup that `uninstall` restores, byte for byte."""

    settings: Edit | None = None
    memory: Edit | None = None
    added: list[Addition] = []


class _StoredReceipt(msgspec.Struct):
    settings: Edit | None = None
    memory: Edit | None = None
    added: list[list[str]] = []  # each addition's keys, then its value


def load_receipt(home: Home) -> Receipt | None:
    return files.load(_receipt_path(home), _from_fields)


def save_receipt(home: Home, receipt: Receipt) -> None:
    added = [[*addition.keys, addition.value] for addition in receipt.added]
    stored = _StoredReceipt(receipt.settings, receipt.memory, added)
    files.save(_receipt_path(home), msgspec.to_builtins(stored), durable=True)


def record_files(home: Home) -> list[str]:
    """The receipt, the backups, the pinned folders and the stamp, with any damaged or half-written copy."""
    stems = (_receipt_path(home), pin_path(home.claude), stamp_path(home))
    paths = []
    for name in files.names_in(home.installed):
        path = os.path.join(home.installed, name)
        if path.startswith(stems) or BACKUP in name:
            paths.append(path)
    return paths


def save_backup(home: Home, path: str, edit: Edit | None) -> None:
    if edit and edit.bare is not None:
        files.replace(_backup_path(home, path), edit.bare.encode(), durable=True)


def load_backup(home: Home, path: str) -> bytes | None:
    """Where profiles share a file by a link, the one that holds the file may have the only backup."""
    owner = home._replace(claude=os.path.dirname(os.path.realpath(path)))
    return files.read(_backup_path(home, path)) or files.read(_backup_path(owner, path))


def _from_fields(fields: dict[str, Any]) -> Receipt:
    stored = msgspec.convert(fields, _StoredReceipt)
    added = [Addition(tuple(keys), value) for *keys, value in stored.added]
    return Receipt(stored.settings, stored.memory, added)


def _receipt_path(home: Home) -> str:
    return os.path.join(home.installed, "receipt.json")


def _backup_path(home: Home, path: str) -> str:
    return os.path.join(home.installed, os.path.basename(path) + BACKUP)
