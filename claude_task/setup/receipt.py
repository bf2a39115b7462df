"""The record of what `install` did, and the backups beside it."""

import os
from typing import Any

import msgspec

from claude_task.client.wiring import Addition
from claude_task.store import files
from claude_task.store.home import Home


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


def remove_receipt(home: Home) -> None:
    files.remove(_receipt_path(home))


def save_backup(home: Home, path: str, edit: Edit | None) -> None:
    if edit and edit.bare is not None:
        files.replace(_backup_path(home, path), edit.bare.encode(), durable=True)


def remove_backup(home: Home, path: str) -> None:
    files.remove(_backup_path(home, path))


def _from_fields(fields: dict[str, Any]) -> Receipt:
    stored = msgspec.convert(fields, _StoredReceipt)
    added = [Addition(tuple(keys), value) for *keys, value in stored.added]
    return Receipt(stored.settings, stored.memory, added)


def _receipt_path(home: Home) -> str:
    return os.path.join(home.installed, "receipt.json")


def _backup_path(home: Home, path: str) -> str:
    return os.path.join(home.installed, os.path.basename(path) + ".backup")
