"""`history`: the tasks that have settled, and how good their forecasts were."""

from typing import NamedTuple

from msgspec.structs import replace

from claude_task.model.task.outcome import Outcome
from claude_task.reports.accuracy import Accuracy, accuracy
from claude_task.reports.score import Score, score
from claude_task.store.history import load_history
from claude_task.store.home import Home
from claude_task.tasks.opening import read_books, viewed
from claude_task.tasks.outcome import measure


class History(NamedTuple):
    tasks: list[Outcome]
    accuracy: Accuracy | None
    score: Score


def history(home: Home, now: float) -> History:
    books = viewed(read_books(home, "", now))  # settles the tasks that nobody closed
    settled = load_history(home)
    scored = {}
    for outcome in settled:
        scored[outcome.id] = outcome
    for task in books.board.tasks.values():
        # Of an open task, only a miss is known already.
        so_far = measure(books, task, "limit", now)
        scored[task.id] = replace(so_far, lesson=replace(so_far.lesson, complete=False))
    return History(settled, accuracy(settled), score(list(scored.values())))
