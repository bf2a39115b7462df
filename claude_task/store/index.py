"""What has been read of each transcript. It is a cache: deleting it loses nothing."""

import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from typing import TypeVar

import msgspec

from claude_task.store import files
from claude_task.store.home import Home

Entry = TypeVar("Entry")
SUFFIX = ".v1"  # change it whenever the scanner would read a transcript differently


def load_entry(home: Home, transcript: str, kind: type[Entry]) -> Entry | None:
    try:
        return msgspec.msgpack.decode(files.read(_path(home, transcript)) or b"", type=kind)
    except (msgspec.DecodeError, OSError, UnicodeError):
        return None


def save_entry(home: Home, transcript: str, entry: object) -> None:
    with suppress(OSError):  # without a cache we are only slower
        files.replace(_path(home, transcript), msgspec.msgpack.encode(entry))


def has_entry(home: Home, transcript: str) -> bool:
    return os.path.exists(_path(home, transcript))


def keep_only(home: Home, transcripts: Iterable[str]) -> None:
    folder = os.path.join(home.cache, "transcripts")
    for path in {os.path.join(folder, name) for name in files.names_in(folder)} - {
        _path(home, t) for t in transcripts
    }:
        files.remove(path)


def _path(home: Home, transcript: str) -> str:
    name = f"{os.path.basename(transcript)[:64]}.{zlib.crc32(os.fsencode(transcript)):08x}{SUFFIX}"
    return os.path.join(home.cache, "transcripts", name)
