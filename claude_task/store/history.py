"""The history: one line for each settled task, in a file for each month. It changes only under the lock."""

import time

import msgspec

from claude_task.model.task.outcome import Outcome
from claude_task.model.task.task import Task
from claude_task.store import files
from claude_task.store.files import Fields
from claude_task.store.home import Home

FOLDER = "history"


def load_history(home: Home, most: int | None = None) -> list[Outcome]:
    """The latest tasks, oldest first."""
    history: list[Outcome] = []
    for name in reversed(files.names_in(home.file(FOLDER))):
        if name.endswith(".jsonl"):
            history = files.load_lines(home.file(FOLDER, name), _outcome, "outcome", most) + history
        if most and len(history) >= most:
            return history[-most:]
    return history


def record(home: Home, outcome: Outcome) -> None:
    """Add a task's line, or replace it if it is there. The month is rewritten, so no line is ever torn."""
    line = files.encode(msgspec.to_builtins(outcome), with_checksum=False).rstrip()
    _rewrite(home, outcome, [line])


def withdraw(home: Home, task: Task) -> None:
    _rewrite(home, task, [])


def _rewrite(home: Home, task: Task | Outcome, own_lines: list[bytes]) -> None:
    path = home.file(FOLDER, time.strftime("%Y-%m.jsonl", time.gmtime(task.started_at)))
    own_id = f'"id":"{task.id}"'.encode()
    before = files.read_lines(path)
    after = before + own_lines
    for number, line in enumerate(before):
        if own_id in line:
            after = before[:number] + own_lines + before[number + 1 :]
    if after != before:
        files.replace(path, b"\n".join([*after, b""]), durable=True)


def count_unreadable(home: Home) -> dict[str, int]:
    return files.count_unreadable(home.file(FOLDER), _outcome, "outcome")


def _outcome(fields: Fields) -> Outcome:
    return msgspec.convert(fields, Outcome)
