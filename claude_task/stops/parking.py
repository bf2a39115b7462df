"""Parked tasks: records of their own, which outlive whatever their session does meanwhile."""

from msgspec.structs import replace

from claude_task.books.books import Books
from claude_task.books.sessions import identified
from claude_task.client.caller import Caller
from claude_task.errors import UserError
from claude_task.model.stop import LONGEST_UNATTENDED_WAIT, ends_at
from claude_task.model.task.board import Parked
from claude_task.model.task.task import Task
from claude_task.stops.register import Register
from claude_task.store.home import Home
from claude_task.store.screen import clear_screen
from claude_task.store.sessions import plugin_heard
from claude_task.tasks.opening import open_books
lazy from claude_task.tasks.closing import drop, require_tasks
lazy from claude_task.tasks.revisiting import estimate_again, set_aside, take_up


def park_open_task(home: Home, caller: Caller, now: float) -> Parked:
    """`--wait`."""
    require_tasks(home)
    with open_books(home, caller.session, now) as books:
        caller = identified(books, caller)
        task = latest_task(books, caller.session)
        if task is None:
            raise UserError("error.no_task")
        if task.phase == "parked":
            return next(parked for parked in books.board.parked if parked.task == task)
        estimate = estimate_again(books, caller, task)
        decision = estimate.judged.decision
        until = min((projection.standing.resets_at for projection in decision.windows.values()), default=0)
        if decision.causes and not decision.proceed:
            until = ends_at(estimate.as_stop(task))
        obstacle = obstacle_to_waiting(books, caller, until)
        if obstacle:
            raise UserError(obstacle)
        Register(books).put_off(task.id)
        return park(books, take_up(books, caller, task, estimate), until)


def obstacle_to_waiting(books: Books, caller: Caller, until: float) -> str:
    """The catalogue's key for why the session cannot wait until then. Empty if it can."""
    if not plugin_heard(books.home, caller.session):
        return "error.wait_unheard"
    if not any(standing.is_fresh(books.now) for standing in books.standings(caller.session).values()):
        return "error.wait_stale"
    if not caller.attended and until - books.now > LONGEST_UNATTENDED_WAIT:
        return "error.wait_headless"
    return ""


def park(books: Books, task: Task, until: float) -> Parked:
    """It gets a fresh verdict when it wakes, so an earlier yes ends here."""
    Register(books).revoke(task.id)
    unpark(books, task)
    books.board.parked.append(Parked(set_aside(books, task), until))
    books.workspace.rings_bell = True
    return books.board.parked[-1]


def unpark(books: Books, task: Task) -> None:
    books.board.parked = [parked for parked in books.board.parked if parked.task.id != task.id]


def call_off(books: Books, task: Task) -> None:
    unpark(books, task)
    drop(books, task)
    clear_screen(books.home, task.session)
    books.workspace.rings_bell = True


def amend(books: Books, parked: Parked, **changes: object) -> Parked:
    changed = replace(parked, **changes)
    books.board.parked[books.board.parked.index(parked)] = changed
    return changed


def move_to_the_front(books: Books, parked: Parked, place: float) -> None:
    unpark(books, parked.task)
    books.board.parked = [replace(parked, moved_to=place), *books.board.parked]


def parked_in(books: Books, session: str) -> list[Parked]:
    return [parked for parked in books.board.waiting() if parked.task.session == session]


def latest_task(books: Books, session: str) -> Task | None:
    """The open one, or else the last that was parked."""
    parked = parked_in(books, session)
    if parked and session not in books.board.tasks:
        return max(reversed(parked), key=lambda record: record.task.phase_at).task
    return books.board.tasks.get(session)
