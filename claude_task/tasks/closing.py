"""`--done`, and dropping a task."""

import time
from typing import NamedTuple

from claude_task.books.books import Books
from claude_task.books.ledger import Ledger
from claude_task.books.sessions import find_session, is_within
from claude_task.client.caller import Caller
from claude_task.errors import UserError
from claude_task.model.limits.limit import DAY, LONGEST_STREAM_SECONDS
from claude_task.model.task.outcome import Outcome
from claude_task.model.task.task import Task
from claude_task.store import records
from claude_task.store.home import Home
from claude_task.store.sessions import load_watch
from claude_task.tasks.opening import opened, read_books
from claude_task.tasks.settlement import reopen, settle

CALLING_ROW_WAIT_SECONDS = 1  # it usually reaches the disk 0.1 s after the command starts


class Closed(NamedTuple):
    outcome: Outcome
    already_settled: bool


def finish(home: Home, caller: Caller, now: float) -> Closed:
    require_tasks(home)
    ledger = _ledger_with_calling_turn(home, caller, now)
    books = read_books(home, caller.session, now, ledger)
    with opened(books):
        caller = caller._replace(session=find_session(books, caller))
        reopen(books, caller.session)
        task = books.board.tasks.get(caller.session)
        if task:
            settle(books, task, "done", now)
        for outcome in reversed(books.workspace.history):
            if _is_callers(outcome, caller, task):
                return Closed(outcome, already_settled=task is None)
        raise UserError("error.no_task")


def drop(books: Books, task: Task) -> None:
    """A parked task is open too, if the prompt that woke it was lost."""
    open_task = books.board.tasks.get(task.session)
    if open_task and open_task.id == task.id:
        books.board.take_off(open_task)
    books.workspace.withdraw(task)


def require_tasks(home: Home) -> None:
    """Fail before taking the lock, so that a mistake on a new machine creates no folders."""
    if not records.has_tasks(home):
        raise UserError("error.no_task")


def _ledger_with_calling_turn(home: Home, caller: Caller, now: float) -> Ledger:
    """History would take in that turn a moment later, and then differ from what `--done` printed."""
    requested_at = load_watch(home, caller.session).at
    deadline = time.monotonic() + CALLING_ROW_WAIT_SECONDS
    while True:
        ledger = Ledger(home, now)
        if not caller.is_claude or not 0 < now - requested_at < LONGEST_STREAM_SECONDS:
            return ledger
        responses = ledger.session(caller.session, now - DAY)
        if not responses or responses[-1].at >= requested_at - 1 or time.monotonic() > deadline:
            return ledger
        time.sleep(0.05)


def _is_callers(outcome: Outcome, caller: Caller, just_closed: Task | None) -> bool:
    if just_closed:
        return outcome.id == just_closed.id
    if caller.session:
        return outcome.session == caller.session
    return is_within(caller.folder, outcome.folder)
