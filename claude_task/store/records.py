"""The lock, and the files that hold one record each: the board, a meter and the seeds."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
lazy from filelock import FileLock, Timeout

from claude_task.errors import UserError
from claude_task.model.limits.meter import Meter
from claude_task.model.task.board import Board
from claude_task.model.task.outcome import Lesson
from claude_task.store import files, history
from claude_task.store.home import Home

LOCK_SECONDS = 10


class Seeds(msgspec.Struct):
    """Turn and agent sizes from the latest sessions before claude-task first ran."""

    lessons: list[Lesson]


KINDS: dict[type, str] = {Board: "board", Meter: "meter", Seeds: "seeds"}


@contextmanager
def locked(home: Home) -> Iterator[None]:
    """An operating system lock, so it goes with the process that holds it."""
    files.make_folder(home.state)
    try:
        with FileLock(home.file("lock"), mode=0o600).acquire(LOCK_SECONDS, poll_interval=0.01):
            yield
    except Timeout:
        raise UserError("error.locked", path=home.file("lock")) from None


def load[Record](home: Home, record_type: type[Record]) -> Record | None:
    path = _path(home, record_type)
    return files.load(path, lambda fields: msgspec.convert(fields, record_type), KINDS[record_type])


def save(home: Home, record: Board | Meter | Seeds) -> None:
    can_be_rebuilt = not isinstance(record, Board)
    files.save(_path(home, type(record)), msgspec.to_builtins(record), durable=not can_be_rebuilt)


def has_tasks(home: Home) -> bool:
    return os.path.exists(_path(home, Board)) or os.path.exists(home.file(history.FOLDER))


def _path(home: Home, record_type: type) -> str:
    return home.file(f"{KINDS[record_type]}.json")
