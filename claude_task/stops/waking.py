"""Between turns: which of a session's parked tasks is due, and when to look again."""

from typing import NamedTuple

from msgspec.structs import replace

from claude_task.books.books import Books
from claude_task.books.reservations import QUIET_SECONDS
from claude_task.books.sessions import is_within
from claude_task.client.caller import Caller
from claude_task.client.protocol.relay import Relayed
from claude_task.model.cost.responses import between
from claude_task.model.limits.limit import DAY, HOUR
from claude_task.model.limits.readings import RESET_MARGIN_SECONDS
from claude_task.model.stop import in_turn
from claude_task.model.task.board import Parked
from claude_task.stops.parking import amend, call_off, parked_in, unpark
from claude_task.stops.queue import jobs_ahead
from claude_task.stops.register import Register
from claude_task.store.home import Home
from claude_task.store.sessions import load_watch
from claude_task.tasks.estimate import Estimate
from claude_task.tasks.opening import open_books
from claude_task.tasks.revisiting import estimate_again, take_up

DELIVERY_SECONDS = 60  # a prompt that has not arrived by then was lost with its client
OVERDUE_SECONDS = HOUR
LONGEST_SIDE_TASK_WAIT = OVERDUE_SECONDS / 2
STALE_SECONDS = 12 * HOUR  # the code may have moved on since
KEPT_SECONDS = 30 * DAY  # past its reset; Claude Code has deleted its conversation by then


class Due(NamedTuple):
    woken: Estimate | None
    to_ask_about: Parked | None
    ask_again_at: float | None
    waiting: list[Parked]  # in this session, or in its folder


def wake_next(home: Home, event: Relayed, now: float) -> Due:
    caller = Caller(event.folder, event.session, is_claude=True, has_waited=True)
    with open_books(home, caller.session, now) as books:
        for parked in list(books.board.parked):
            _bring_up_to_date(books, parked)
        woken = to_ask_about = None
        for parked in parked_in(books, caller.session):
            is_answered = event.stop is not None and event.stop.subject == parked.task.id
            if is_answered and event.choice == "decline":
                call_off(books, parked.task)
            elif is_answered and (event.was_answered or event.was_unasked) and not event.choice:
                amend(books, parked, put_off_at=now)
            elif _due_at(books, parked) <= now:
                if _may_be_unwanted(books, parked) and not (is_answered and event.choice):
                    to_ask_about = parked
                else:
                    woken = _wake(books, caller, parked)
                break
        # Another session's task counts too, since that conversation may be about to go on as this one.
        times = [_due_at(books, parked) for parked in books.board.parked]
        waiting = [parked for parked in books.board.waiting() if _concerns(caller, parked)]
        return Due(woken, to_ask_about, min((at for at in times if at > now), default=None), waiting)


def _bring_up_to_date(books: Books, parked: Parked) -> None:
    session = parked.task.session
    if _has_arrived(books, parked) or books.now > parked.until + KEPT_SECONDS:
        unpark(books, parked.task)
        return
    if parked.woken_at and books.now >= parked.woken_at + DELIVERY_SECONDS:
        parked = amend(books, parked, woken_at=0)
    seen = {session}
    while following := books.ledger.library.main_scan(session, parked.task.phase_at - DAY).continued_in:
        if following in seen:
            return
        seen.add(following)
        session = following
    if session != parked.task.session:
        amend(books, parked, task=replace(parked.task, session=session))
        books.workspace.rings_bell = True


def _has_arrived(books: Books, parked: Parked) -> bool:
    """Whether a turn has begun since its prompt was handed to the plugin."""
    if not parked.woken_at:
        return False
    prompt_at = load_watch(books.home, parked.task.session).prompt_at
    return max(prompt_at, _last_turn_at(books, parked)) >= parked.woken_at


def _last_turn_at(books: Books, parked: Parked) -> float:
    responses = between(books.ledger.session(parked.task.session, parked.until), 0, books.now)
    return max((response.at for response in responses if response.is_main_turn), default=0)


def _due_at(books: Books, parked: Parked) -> float:
    """After what is ahead of it in the queue: a moment after, or a turn if that is in its own session."""
    session = parked.task.session
    ahead = jobs_ahead(books.home, parked)
    for other in books.board.parked[: books.board.parked.index(parked) + 1]:
        if other.woken_at and other.task.session == session:
            return other.woken_at + DELIVERY_SECONDS
        is_same_account = books.purses.of_session(other.task.session) == books.purses.of_session(session)
        if is_same_account and other.task.session != session and not other.woken_at:
            ahead += other.until <= parked.until + RESET_MARGIN_SECONDS
    due_at = in_turn(parked.until + RESET_MARGIN_SECONDS, ahead)
    if parked.put_off_at:
        due_at = parked.put_off_at + OVERDUE_SECONDS
    return max(due_at, _side_task_runs_until(books, parked))


def _side_task_runs_until(books: Books, parked: Parked) -> float:
    """Waking settles the session's open task, so its agents have to end or fall quiet first."""
    task = books.board.tasks.get(parked.task.session)
    if task is None or task.id == parked.task.id:
        return 0
    awaits_agents = task.pause is not None and task.pause.reason == "agents"
    if not awaits_agents and not any(launch.session == task.session for launch in books.board.launches):
        return 0
    by_agents = [response.at for response in books.ledger.task(task) if response.agent]
    # They may be silent only because they too wait for the reset.
    quiet_at = max(task.started_at, parked.until, *by_agents) + QUIET_SECONDS
    return min(quiet_at, parked.until + LONGEST_SIDE_TASK_WAIT)


def _may_be_unwanted(books: Books, parked: Parked) -> bool:
    """A task is not overdue for having waited until its session's work was done."""
    is_overdue = books.now - max(parked.until, _last_turn_at(books, parked)) > OVERDUE_SECONDS
    return is_overdue or bool(parked.put_off_at) or books.now - parked.task.phase_at > STALE_SECONDS


def _wake(books: Books, caller: Caller, parked: Parked) -> Estimate:
    estimate = estimate_again(books, caller, parked.task)
    task = take_up(books, caller, parked.task, estimate)
    Register(books).record(estimate.as_stop(task))
    amend(books, parked, woken_at=books.now)
    return estimate


def _concerns(caller: Caller, parked: Parked) -> bool:
    return parked.task.session == caller.session or is_within(caller.folder, parked.task.folder)
