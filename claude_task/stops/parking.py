"""Parks a task until a reset, and wakes it with a fresh verdict."""

from msgspec.structs import replace

from claude_task.books.books import Books
from claude_task.books.sessions import find_session
from claude_task.client.environment import Caller, find_caller
from claude_task.client.settings.agents import Agents
from claude_task.errors import UserError
from claude_task.model.task.task import Parked, Task
from claude_task.store.home import Home
from claude_task.tasks.closing import require_tasks
from claude_task.tasks.estimate import Estimate
from claude_task.tasks.opening import opened, read_books
from claude_task.tasks.revisiting import agents_of_open_task, revisit
from claude_task.tasks.waits import obstacle_to_waiting, park


class NotYet(Exception):
    """A task that was parked earlier has still to wake."""


def park_open_task(home: Home, caller: Caller, now: float) -> tuple[Task, float]:
    """`--wait`. Returns the task, and when it will wake."""
    require_tasks(home)
    books = read_books(home, caller.session, now)
    known_agents = agents_of_open_task(books, caller)
    with opened(books):
        caller = caller._replace(session=find_session(books, caller))
        task = books.board.tasks.get(caller.session)
        if task is None:
            raise UserError("error.no_task")
        if task.pause and not caller.is_claude:  # only Claude's next stop would start a waiter
            raise UserError("error.wait_idle")
        task, estimate = revisit(books, caller, task, known_agents)
        until = _time_to_wait_for(estimate)
        obstacle = obstacle_to_waiting(books, caller, until)
        if obstacle:
            raise UserError(obstacle)
        park(books, task, until)
        return task, until


def wake(home: Home, session: str, now: float, in_turn: bool) -> Estimate | None:
    """None if the task is no longer waiting for this."""
    books = read_books(home, session, now)
    known_agents = agents_of_open_task(books, waking_caller(books, session))
    with opened(books):
        task = books.board.tasks.get(session)
        if task is None or task.parked is None or task.parked.until > now:
            return None
        if in_turn and _is_behind_another(books, task.session, task.parked):
            raise NotYet
        return wake_task(books, task, known_agents)


def wake_task(books: Books, task: Task, known_agents: Agents) -> Estimate:
    task, estimate = revisit(books, waking_caller(books, task.session), task, known_agents)
    if estimate.judged.decision.proceed:
        books.board.put(replace(task, approved=estimate.judged.decision.verdict))
    else:  # so that it reserves nothing, which would keep a smaller task behind it from starting
        books.board.put(replace(task, approved=None, quote=replace(task.quote, proceed=False)))
    return estimate


def waking_caller(books: Books, session: str) -> Caller:
    caller = find_caller(session)._replace(is_claude=True, has_waited=True)
    if session in books.board.tasks:
        return caller._replace(folder=books.board.tasks[session].folder)
    return caller


def _time_to_wait_for(estimate: Estimate) -> float:
    if estimate.relief:
        return estimate.relief.at
    decision = estimate.judged.decision
    resets = [projection.standing.resets_at for projection in decision.causes or decision.windows.values()]
    if not resets:
        raise UserError("error.wait_stale")
    if decision.proceed:
        return min(resets)
    return max(resets)


def _is_behind_another(books: Books, session: str, parked: Parked) -> bool:
    purse = books.purses.of_session(session)
    for other in books.board.tasks.values():
        is_earlier = other.parked and other.parked.at < parked.at and other.parked.until <= books.now
        if is_earlier and books.purses.of_session(other.session) == purse:
            return True
    return False
