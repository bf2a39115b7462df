"""Takes a task off the board and into history.

A task that settles by itself does so provisionally. If its session goes on within a break's length, it is
open again, and `--done` then rewrites its one line.
"""

from msgspec.structs import replace

from claude_task.books.books import Books
from claude_task.model.cost.responses import between
from claude_task.model.job import job_behind
from claude_task.model.limits.limit import WRONG_CLOCK_SECONDS
from claude_task.model.task import lifecycle
from claude_task.model.task.board import Settled
from claude_task.model.task.outcome import Ending
from claude_task.model.task.task import Task
from claude_task.store import jobs, sessions
from claude_task.tasks.outcome import has_late_rows, measure

AMENDABLE_SECONDS = 120  # a task's last rows can reach the disk after it has settled


def catch_up(books: Books) -> None:
    """Take in rows that were late, and settle the tasks that nobody closed."""
    for settled in list(books.board.settled):
        _review(books, settled)
    for task in list(books.board.tasks.values()):
        if task.started_at > books.now + WRONG_CLOCK_SECONDS:
            books.board.put(replace(task, started_at=books.now, pauses=[], counter=None))
        elif not job_behind(task.session):
            _settle_if_over(books, _as_it_has_gone(books, task))
        elif not jobs.is_alive(books.home, job_behind(task.session)):
            settle(books, task, "failed" if task.may_start else "not_started", books.now)


def settle(books: Books, task: Task, ending: Ending, ended_at: float) -> None:
    books.board.take_off(task)
    books.reservations.expect_no_more(task.session)
    record_end(books, task, ending, ended_at)


def record_end(books: Books, task: Task, ending: Ending, ended_at: float) -> None:
    """A task that never began leaves no line, unless it is a job's or its result was asked for."""
    outcome = measure(books, task, ending, ended_at)
    if (
        ending == "done"
        or job_behind(task.session)
        or lifecycle.has_begun(task, books.ledger.task(task, ended_at))
    ):
        books.workspace.record(outcome)
        books.board.settled.append(Settled(task, outcome, books.now))
    elif ending != "replaced":
        books.board.settled.append(Settled(task, outcome, books.now, in_history=False))


def make_way(books: Books, session: str) -> None:
    """Before a new task: end the session's open one, and make a provisional ending final."""
    books.reservations.expect_no_more(session)
    task = books.board.tasks.get(session)
    if task:
        work = books.ledger.task(task)
        break_at = lifecycle.first_break(task, work, books.now)
        settle(books, task, "replaced", break_at or lifecycle.replaced_at(task, work, books.now))
    for settled in books.board.provisional(session):
        books.board.settled.remove(settled)


def reopen(books: Books, session: str) -> None:
    """The session goes on, so a task that settled by itself was only on a break."""
    for settled in books.board.provisional(session):
        task = settled.task
        if not lifecycle.was_left(task, books.ledger.task(task), books.now):
            books.board.settled.remove(settled)
            books.board.put(task)


def _as_it_has_gone(books: Books, task: Task) -> Task:
    work_since = between(books.ledger.task(task), task.phase_at, books.now)
    if not task.is_under_way and lifecycle.has_begun(task, work_since):
        task = task.after("press_on", books.now)
        books.board.put(task)
    return task


def _settle_if_over(books: Books, task: Task) -> None:
    work = books.ledger.task(task)
    session_ended_at = sessions.ended_at(books.home, task.session)
    if lifecycle.last_activity(task, work) < session_ended_at <= books.now:
        break_at = lifecycle.first_break(task, work, session_ended_at)
        if not break_at:
            settle(books, task, "session_end", session_ended_at)
            return
    elif lifecycle.is_idle(task, work, books.now) or lifecycle.was_left(task, work, books.now):
        break_at = lifecycle.first_break(task, work, books.now)
    else:
        return
    # Only `--done` can say that the work after a break was still this task's.
    settle(books, task, "idle", break_at or lifecycle.last_activity(task, work))


def _review(books: Books, settled: Settled) -> None:
    place = books.board.settled.index(settled)
    if not settled.is_amended and settled.in_history:
        settled = _amended(books, settled)
    age = abs(books.now - settled.at)
    if age >= AMENDABLE_SECONDS:
        settled = replace(settled, is_amended=True)
    books.board.settled[place] = settled

    longest_kept: float = AMENDABLE_SECONDS
    if settled.is_provisional:
        longest_kept = lifecycle.longest_silence(settled.task)
    if age >= longest_kept and not _has_gone_on(books, settled):
        del books.board.settled[place]


def _has_gone_on(books: Books, settled: Settled) -> bool:
    """Without hooks, nothing reopens a task before `--done` does."""
    task = settled.task
    return settled.is_provisional and not lifecycle.was_left(task, books.ledger.task(task), books.now)


def _amended(books: Books, settled: Settled) -> Settled:
    before = settled.outcome
    if not has_late_rows(books, settled.task, before):
        return settled
    after = measure(books, settled.task, before.ending, before.ended_at)
    books.workspace.record(after)
    return replace(settled, outcome=after)
