"""The history: one line for each settled task, in a file for each month. It changes only under the lock."""

import time

import msgspec

from claude_task.model.task.outcome import Outcome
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
    path = home.file(FOLDER, time.strftime("%Y-%m.jsonl", time.gmtime(outcome.started_at)))
    new_line = files.encode(msgspec.to_builtins(outcome)).rstrip()
    own_id = f'"id":"{outcome.id}"'.encode()
    lines = files.read_lines(path)
    for number, line in enumerate(lines):
        if own_id in line:
            lines[number] = new_line
            break
    else:
        lines.append(new_line)
    files.replace(path, b"\n".join(lines) + b"\n", durable=True)


def count_unreadable(home: Home) -> dict[str, int]:
    return files.count_unreadable(home.file(FOLDER), _outcome, "outcome")


def _outcome(fields: Fields) -> Outcome:
    return msgspec.convert(fields, Outcome)
