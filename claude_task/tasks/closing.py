"""`--done` and `--cancel`."""

from typing import NamedTuple

from claude_task.client.environment import Caller
from claude_task.errors import UserError
from claude_task.model.task.records import Outcome, Task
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
    with opened(home, now) as workspace:
        session = find_session(workspace, caller)
        if task := workspace.board.tasks.get(session):
            settle(workspace, task, "done", now)
        for outcome in reversed(workspace.history):
            if outcome.session == session if session else is_within(caller.folder, outcome.folder):
                return Closed(outcome, already_settled=task is None)
        raise UserError("error.no_task")


def cancel(home: Home, caller: Caller, now: float) -> Task:
    require_tasks(home)
    with opened(home, now) as workspace:
        if task := workspace.board.tasks.pop(find_session(workspace, caller), None):
            return task
        raise UserError("error.no_task")


def require_tasks(home: Home) -> None:
    """Fail before taking the lock, so that a mistake on a new machine creates no folders."""
    if not records.has_tasks(home):
        raise UserError("error.no_task")
