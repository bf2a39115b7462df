"""Which transcripts there are, and what has been read of each. It is a cache: deleting it loses nothing."""

import os
import zlib
from collections.abc import Iterable
from contextlib import suppress

import msgspec

from claude_task.store import files
from claude_task.store.home import Home

FOLDER = "transcripts"
LISTING = "listing"
CHECKSUM_BYTES = 4
SUFFIX = ".v7"  # change it whenever the scanner would read a transcript differently


def load_entry[Entry](home: Home, transcript: str, kind: type[Entry]) -> Entry | None:
    return _load(_path(home, transcript), kind)


def save_entry(home: Home, transcript: str, entry: object) -> None:
    _save(_path(home, transcript), entry)


def load_listing[Entry](home: Home, kind: type[Entry]) -> Entry | None:
    return _load(os.path.join(home.cache, LISTING), kind)


def save_listing(home: Home, listing: object) -> None:
    _save(os.path.join(home.cache, LISTING), listing)


def entries(home: Home) -> set[str]:
    return set(files.names_in(os.path.join(home.cache, FOLDER)))


def keep_only(home: Home, transcripts: Iterable[str]) -> None:
    for name in entries(home) - set(map(entry_name, transcripts)):
        files.remove(os.path.join(home.cache, FOLDER, name))


def entry_name(transcript: str) -> str:
    return f"{os.path.basename(transcript)[:64]}.{zlib.crc32(os.fsencode(transcript)):08x}{SUFFIX}"


def _load[Entry](path: str, kind: type[Entry]) -> Entry | None:
    try:
        data = memoryview(files.read(path) or b"")
        # Part of an entry is decoded only later, so damage has to be caught here.
        if data[:CHECKSUM_BYTES] != _checksum(data[CHECKSUM_BYTES:]):
            return None
        return msgspec.msgpack.decode(data[CHECKSUM_BYTES:], type=kind)
    except msgspec.DecodeError, OSError, UnicodeError:
        return None


def _save(path: str, entry: object) -> None:
    with suppress(OSError, UnicodeError):  # without a cache we are only slower
        data = msgspec.msgpack.encode(entry)
        files.replace(path, _checksum(data) + data)


def _checksum(data: bytes | memoryview) -> bytes:
    return zlib.crc32(data).to_bytes(CHECKSUM_BYTES)


def _path(home: Home, transcript: str) -> str:
    return os.path.join(home.cache, FOLDER, entry_name(transcript))
