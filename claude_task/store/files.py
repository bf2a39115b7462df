"""Versioned JSON files that are owner-only and never seen half written."""

import json
import os
import time
import zlib
from collections.abc import Callable
from typing import Any, BinaryIO

lazy from claude_task.errors import UserError
lazy from claude_task.store.migrations import migrated

FORMAT = 3  # see migrations/
CHECKSUM = b',"crc":'
TEMPORARY = ".claude-task-tmp"
ABANDONED_SECONDS = 60
DAMAGE = (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError)

# Windows refuses to replace or remove a file that another process has open, and to open one meanwhile.
# Our own readers hold a file for under a millisecond; the longer pauses are for virus scanners.
OPEN_FILES_ARE_LOCKED = os.name == "nt"
RETRY_PAUSES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.1, 0.2)  # seconds: half of one in all

type Fields = dict[str, Any]
type Parser = Callable[[bytes], Any]  # of JSON. The light path has no time to import a faster one.


def encode(fields: Fields, with_checksum: bool = True) -> bytes:
    """The checksum catches damage that would still parse. It is for records that people do not edit."""
    data = json.dumps({"format": FORMAT, **fields}, separators=(",", ":")).encode()
    if with_checksum:
        body = data.removesuffix(b"}")
        data = body + CHECKSUM + b"%d}" % zlib.crc32(body)
    return data + b"\n"


def decode(data: bytes, path: str, kind: str = "", parse: Parser = json.loads) -> Fields:
    """A record's fields in today's format. `kind` picks its migrations."""
    fields: Fields = parse(data)
    version = fields.pop("format")
    if version > FORMAT:
        raise UserError("error.newer_format", path=path, version=version)
    if "crc" in fields and fields.pop("crc") != zlib.crc32(data.rpartition(CHECKSUM)[0]):
        raise ValueError("the checksum does not match")
    if version < FORMAT:
        return migrated(fields, kind, version)
    return fields


def open_to_read(path: str) -> BinaryIO:
    return _patiently(lambda: open(path, "rb", buffering=0))


def read(path: str) -> bytes | None:
    try:
        with open_to_read(path) as file:
            return file.read()
    except FileNotFoundError, NotADirectoryError:
        return None


def read_lines(path: str) -> list[bytes]:
    return (read(path) or b"").splitlines()


def names_in(folder: str) -> list[str]:
    if not os.path.isdir(folder):
        return []
    return sorted(os.listdir(folder))


def paths_in(folder: str, ending: str) -> list[str]:
    return [os.path.join(folder, name) for name in names_in(folder) if name.endswith(ending)]


def load[Record](path: str, build: Callable[[Fields], Record], kind: str = "") -> Record | None:
    """A damaged file is set aside and treated as missing. One from a newer version is refused, untouched."""
    data = read(path)
    if data is None:
        return None
    try:
        return build(decode(data, path, kind))
    except DAMAGE:
        if os.access(os.path.dirname(path), os.W_OK):
            rename(path, path + ".damaged")
        return None


def load_lines[Record](
    path: str,
    build: Callable[[Fields], Record],
    kind: str = "",
    last: int | None = None,
    parse: Parser = json.loads,
) -> list[Record]:
    """A damaged line costs only itself. It stays in the file, where `count_unreadable` finds it."""
    lines = read_lines(path)
    if last:
        lines = lines[-last:]
    records = []
    for line in lines:
        try:
            records.append(build(decode(line, path, kind, parse)))
        except DAMAGE:
            continue
    return records


def count_unreadable(folder: str, build: Callable[[Fields], object], kind: str) -> dict[str, int]:
    """How many lines `load_lines` skips, for each file in `folder` that has any."""
    counts: dict[str, int] = {}
    for path in paths_in(folder, ".jsonl"):
        counts |= count_unreadable_in(path, build, kind)
    return counts


def count_unreadable_in(path: str, build: Callable[[Fields], object], kind: str) -> dict[str, int]:
    skipped = len(read_lines(path)) - len(load_lines(path, build, kind))
    if skipped:
        return {path: skipped}
    return {}


def save(path: str, fields: Fields, durable: bool = False) -> None:
    replace(path, encode(fields), durable)


def replace(path: str, data: bytes, durable: bool = False, mode: int = 0o600) -> None:
    # The time in the name tells `sweep` when the writer must have been killed.
    temporary = f"{path}.{int(time.time())}.{os.getpid()}{TEMPORARY}"
    try:
        with _open(temporary, "wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.chmod(temporary, mode)
        rename(temporary, path)
    except BaseException:
        remove(temporary)
        raise


def append(path: str, line: bytes) -> None:
    """One short write in append mode, so that lines from several processes do not mix."""
    with _open(path, "ab") as file:
        file.write(line)


def rename(path: str, new_path: str) -> None:
    _patiently(lambda: os.replace(path, new_path))


def remove(path: str) -> None:
    if os.path.lexists(path):
        _patiently(lambda: os.unlink(path))


def sweep(folder: str, now: float) -> None:
    """Remove the temporary files of writers that were killed."""
    for name in names_in(folder):
        if name.endswith(TEMPORARY):
            written_at = int(name.split(".")[-3])
            if now - written_at > ABANDONED_SECONDS:
                remove(os.path.join(folder, name))


def make_folder(folder: str) -> None:
    if os.path.isdir(folder):
        return
    # os.makedirs would apply the mode to the last folder only.
    parent = os.path.dirname(folder)
    if parent != folder:  # the root of a missing drive is its own parent
        make_folder(parent)
    os.makedirs(folder, mode=0o700, exist_ok=True)


def _open(path: str, mode: str) -> Any:
    make_folder(os.path.dirname(path))
    return _patiently(lambda: open(path, mode, opener=_open_owner_only))


def _open_owner_only(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _patiently[Result](action: Callable[[], Result]) -> Result:
    if OPEN_FILES_ARE_LOCKED:
        for pause in RETRY_PAUSES:
            try:
                return action()
            except PermissionError:
                time.sleep(pause)
    return action()
