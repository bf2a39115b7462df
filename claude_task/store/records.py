"""The files that change only under the lock: the board, the meter, the seeds and the history."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

import msgspec

from claude_task.errors import UserError
from claude_task.model.limits.meter import Meter
from claude_task.model.task.records import Board, Lesson, Outcome
from claude_task.store import files
from claude_task.store.home import Home

LOCK_SECONDS = 10
Record = TypeVar("Record")


class Seeds(msgspec.Struct):
    lessons: list[Lesson]


FILES: dict[type, str] = {Board: "board.json", Meter: "meter.json", Seeds: "seeds.json"}


@contextmanager
def locked(home: Home) -> Iterator[None]:
    """An operating system lock, so it goes with the process that holds it."""
    from filelock import FileLock, Timeout  # 25 ms, which commands that only read do not pay

    files.make_folder(home.state)
    try:
        with FileLock(home.file("lock"), mode=0o600).acquire(LOCK_SECONDS, poll_interval=0.01):
            yield
    except Timeout:
        raise UserError("error.locked", path=home.file("lock")) from None


def load(home: Home, kind: type[Record]) -> Record | None:
    return files.load(home.file(FILES[kind]), partial(msgspec.convert, type=kind))


def save(home: Home, record: Board | Meter | Seeds) -> None:
    files.save(home.file(FILES[type(record)]), msgspec.to_builtins(record), durable=isinstance(record, Board))


def has_tasks(home: Home) -> bool:
    return any(os.path.exists(home.file(name)) for name in (FILES[Board], "history"))


def load_history(home: Home, most: int | None = None) -> list[Outcome]:
    """The latest tasks, oldest first."""
    history: list[Outcome] = []
    for name in reversed(files.names_in(home.file("history"))):
        if name.endswith(".jsonl") and (most is None or len(history) < most):
            history[:0] = files.load_lines(
                home.file("history", name), partial(msgspec.convert, type=Outcome), most
            )
    return history[-most:] if most else history


def record(home: Home, outcome: Outcome) -> None:
    """Add a task's line, or replace it if it is there. The month is rewritten, so no line is ever torn."""
    path = home.file("history", time.strftime("%Y-%m.jsonl", time.gmtime(outcome.started_at)))
    lines = [line + b"\n" for line in (files.read(path) or b"").splitlines()]
    own_id = f'"id":"{outcome.id}"'.encode()
    place = next((n for n, line in enumerate(lines) if own_id in line), len(lines))
    lines[place : place + 1] = [files.encode(msgspec.to_builtins(outcome))]
    files.replace(path, b"".join(lines), durable=True)
