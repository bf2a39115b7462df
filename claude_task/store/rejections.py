"""Rejections whose request was sent again. They leave no trace in a transcript."""

from claude_task.model.limits.cut_offs import Rejection
from claude_task.store import files
from claude_task.store.home import Home

FILE = "rejections.jsonl"


def log_rejection(home: Home, rejection: Rejection) -> None:
    files.append(home.file(FILE), files.encode(rejection._asdict()))


def load_rejections(home: Home) -> list[Rejection]:
    return files.load_lines(home.file(FILE), _rejection)


def count_unreadable(home: Home) -> dict[str, int]:
    return files.count_unreadable_in(home.file(FILE), _rejection, "")


def _rejection(fields: files.Fields) -> Rejection:
    return Rejection(**fields)
