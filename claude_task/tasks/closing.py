"""`--done` and `--cancel`."""

from typing import NamedTuple

from claude_task.client.environment import Caller
from claude_task.errors import UserError
from claude_task.model.task.outcome import Outcome
from claude_task.model.task.task import Task
from claude_task.store import records
from claude_task.store.home import Home
from claude_task.tasks.opening import opened
from claude_task.tasks.sessions import find_session, is_within
from claude_task.tasks.settling import settle


class Closed(NamedTuple):
    outcome: Outcome
    already_settled: bool


def finish(home: Home, caller: Caller, now: float) -> Closed:
    require_tasks(home)
    with opened(home, now) as books:
        caller = caller._replace(session=find_session(books, caller))
        task = books.board.tasks.get(caller.session)
        if task:
            settle(books, task, "done", now)
        for outcome in reversed(books.workspace.history):
            if _is_callers(outcome, caller):
                return Closed(outcome, already_settled=task is None)
        raise UserError("error.no_task")


def cancel(home: Home, caller: Caller, now: float) -> Task:
    require_tasks(home)
    with opened(home, now) as books:
        task = books.board.tasks.get(find_session(books, caller))
        if task is None:
            raise UserError("error.no_task")
        books.board.take_off(task)
        return task


def require_tasks(home: Home) -> None:
    """Fail before taking the lock, so that a mistake on a new machine creates no folders."""
    if not records.has_tasks(home):
        raise UserError("error.no_task")


def _is_callers(outcome: Outcome, caller: Caller) -> bool:
    if caller.session:
        return outcome.session == caller.session
    return is_within(caller.folder, outcome.folder)
