"""Takes a task off the board and into history."""

from msgspec.structs import replace

from claude_task.model.task import lifecycle
from claude_task.model.task.board import Settled
from claude_task.model.task.outcome import Ending
from claude_task.model.task.task import Task
from claude_task.store import sessions
from claude_task.tasks.books import Books
from claude_task.tasks.measuring import measure

AMENDABLE_SECONDS = 120  # a task's last rows can reach the disk after it has settled


def catch_up(books: Books) -> None:
    """Take in rows that were late, and settle the tasks that nobody closed."""
    still_amendable = []
    for settled in books.board.settled:
        amended = _amended(books, settled)
        if books.now - settled.at < AMENDABLE_SECONDS:
            still_amendable.append(amended)
    books.board.settled = still_amendable
    for task in list(books.board.tasks.values()):
        _settle_if_over(books, task)


def settle(books: Books, task: Task, ending: Ending, ended_at: float) -> None:
    """A task that never began leaves no line, unless someone asked for its result."""
    books.board.take_off(task)
    if ending == "done" or lifecycle.has_begun(task, books.ledger.task(task, ended_at)):
        outcome = measure(books, task, ending, ended_at)
        books.workspace.record(outcome)
        books.board.settled.append(Settled(task, outcome, books.now))


def _settle_if_over(books: Books, task: Task) -> None:
    session_ended_at = sessions.ended_at(books.home, task.session)
    has_ended = session_ended_at > task.started_at
    until = books.now
    if has_ended:
        until = session_ended_at
    idle_from = lifecycle.idle_from(task, books.ledger.task(task, until), until)
    if idle_from:
        settle(books, task, "idle", idle_from)
    elif has_ended:
        settle(books, task, "session_end", until)


def _amended(books: Books, settled: Settled) -> Settled:
    before = settled.outcome
    after = measure(books, settled.task, before.ending, before.ended_at)
    new_turns = (after.actual.turns or 0) - (before.actual.turns or 0)
    if new_turns < 0 or (new_turns == 0 and after.lesson == before.lesson):
        return settled
    after = replace(after, actual=replace(after.actual, rise=before.actual.rise))
    books.workspace.record(after)
    return replace(settled, outcome=after)
