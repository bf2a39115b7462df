"""`--cancel`: drops a session's latest task, and stops its workflows that wait."""

from typing import NamedTuple

from claude_task.books.sessions import find_session
from claude_task.client.caller import Caller
from claude_task.errors import UserError
from claude_task.stops.parking import call_off, latest_task
from claude_task.stops.register import Register
from claude_task.store.home import Home
from claude_task.tasks.closing import require_tasks
from claude_task.tasks.opening import open_books


class Cancelled(NamedTuple):
    description: str  # empty if there was only a workflow
    was_parked: bool
    stopped_workflow: bool


def cancel(home: Home, caller: Caller, now: float) -> Cancelled:
    require_tasks(home)
    with open_books(home, caller.session, now) as books:
        session = find_session(books, caller)
        register = Register(books)
        held = register.held_workflows(session)
        for stop in held:
            register.answer(stop, "stop")
            books.workspace.rings_bell = True
        task = latest_task(books, session)
        if task:
            call_off(books, task)
            return Cancelled(task.request.description, task.phase == "parked", bool(held))
        if held:
            return Cancelled("", was_parked=False, stopped_workflow=True)
        raise UserError("error.no_task")
