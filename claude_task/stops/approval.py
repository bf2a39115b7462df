"""`--approve`: the user's yes to the stop that they were last shown, and to no more."""

from typing import NamedTuple

from msgspec.structs import replace

from claude_task.books.books import Books
from claude_task.books.sessions import identified
from claude_task.client.caller import Caller
from claude_task.errors import UserError
from claude_task.model.limits.limit import Limit
from claude_task.model.limits.rules import has_reached
from claude_task.model.limits.standing import Standings
from claude_task.model.stop import Stop, covers, grants_for
from claude_task.model.task.task import Task
from claude_task.stops.parking import latest_task, unpark
from claude_task.stops.register import Register
from claude_task.store.dialogs import save_dialog, take_dialog
from claude_task.store.home import Home
from claude_task.tasks.closing import require_tasks
from claude_task.tasks.estimate import Estimate
from claude_task.tasks.opening import open_books
from claude_task.tasks.revisiting import approve_task, estimate_again, take_up
from claude_task.tasks.settlement import reopen


class Approved(NamedTuple):
    estimate: Estimate | None  # made afresh, if the yes is to a task
    launches: int
    extra_usage: bool
    lifted: list[Limit]  # as they now stand
    needs_a_prompt: bool = False  # the task was parked, and nothing will wake its session now


class Pending(NamedTuple):
    """Stops of one kind, other than a task's."""

    stops: list[Stop]
    standings: Standings
    now: float


def approve(home: Home, caller: Caller, now: float) -> Approved:
    require_tasks(home)
    with open_books(home, caller.session, now) as books:
        caller = identified(books, caller)
        is_paid = any(standing.is_paid for standing in books.standings(caller.session).values())
        register = Register(books)
        in_dialog = _in_its_dialog(home, register, caller)
        stops = in_dialog or _pending(books, caller.session)
        if stops and stops[0].kind != "task":
            return _grant_all(books, register, stops, is_paid)

        task = _task_to_approve(books, caller.session)
        if task is None:
            raise UserError("error.nothing_to_approve")
        shown = register.find("task", task.id)
        if in_dialog:
            shown = next((stop for stop in in_dialog if stop.subject == task.id), None)
        estimate = say_yes(books, caller, task, shown)
        is_typed = not in_dialog  # a command that is typed after `!` has the same variables as Claude's
        needs_a_prompt = task.phase == "parked" and is_typed and not estimate.has_worsened
        return Approved(estimate, 0, is_paid, [], needs_a_prompt)


def _in_its_dialog(home: Home, register: Register, caller: Caller) -> list[Stop]:
    """Agents go on while a dialog is open, and may meet a stop that it did not show."""
    if not caller.is_claude:
        return []
    shown = take_dialog(home, caller.session)
    return [stop for stop in shown if stop.kind != "launch" or register.find("launch", stop.subject)]


def _grant_all(books: Books, register: Register, stops: list[Stop], is_paid: bool) -> Approved:
    for stop in stops:
        register.grant(stop)
    if stops[0].kind != "request":
        return Approved(None, len(stops), is_paid, [])
    account = books.purses.of_session(stops[0].session)
    lifted = [books.rules.limit_of(cause.reading, account) for cause in stops[0].causes]
    return Approved(None, 0, is_paid, lifted)


def show_for_approval(home: Home, caller: Caller, now: float) -> Estimate | Pending | None:
    """What `--approve` would be a yes to, for its permission dialog."""
    with open_books(home, caller.session, now) as books:
        caller = identified(books, caller)
        stops = _pending(books, caller.session)
        if stops:
            save_dialog(home, caller.session, stops, now)
            return Pending(stops, books.standings(caller.session), now)
        task = _task_to_approve(books, caller.session)
        if task is None:
            return None
        estimate = estimate_again(books, caller, task)
        if task.phase != "parked":  # the user may yet say no
            take_up(books, caller, task, estimate)
        save_dialog(home, caller.session, [Register(books).record(estimate.as_stop(task))], now)
        return estimate


def say_yes(books: Books, caller: Caller, task: Task, shown: Stop | None) -> Estimate:
    """The estimate says `has_worsened` if the yes does not cover it, and the user has to be asked again."""
    register = Register(books)
    estimate = estimate_again(books, caller, task)
    decision = estimate.judged.decision
    stop = estimate.as_stop(task)
    offered = grants_for(shown, "", books.now) if shown and not _has_a_new_cause(stop, shown) else []
    is_covered = any(covers(grant, stop, books.now) for grant in [*offered, *books.board.grants])
    if not decision.proceed and not is_covered:
        if task.phase != "parked":
            take_up(books, caller, task, estimate)
        register.record(stop)
        return replace(estimate, has_worsened=True)

    unpark(books, task)
    approve_task(books, take_up(books, caller, task, estimate))
    if shown:
        register.grant(shown)
    if decision.verdict in ("confirm", "refuse"):
        return replace(estimate, judged=estimate.judged.let_through("approved"), alternatives=[])
    return estimate


def _has_a_new_cause(stop: Stop, shown: Stop) -> bool:
    """A limit gives the verdict that was not in the way when the user was asked."""
    known = {cause.limit for cause in shown.causes}
    return any(cause.verdict == stop.verdict and cause.limit not in known for cause in stop.causes)


def _task_to_approve(books: Books, session: str) -> Task | None:
    reopen(books, session)
    return latest_task(books, session)


def _pending(books: Books, session: str) -> list[Stop]:
    """A halt comes first, since nothing goes on under it. A new estimate has cleared earlier denials."""
    register = Register(books)
    account = books.purses.of_session(session)
    for stop in register.in_session(session, "request"):
        causes = []
        for cause in stop.causes:
            if has_reached(books.rules.limit_of(cause.reading, account), cause.reading, books.now):
                causes.append(books.rules.cause_at(cause.reading))
        if causes:
            return [stop._replace(causes=causes)]
    denied = register.in_session(session, "launch")
    task = books.board.tasks.get(session)
    if denied or (task and not task.is_under_way):
        return denied
    return register.held_workflows(session)
