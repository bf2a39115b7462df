"""Follows the hook events that change a task or a reservation."""

from typing import NamedTuple

from msgspec.structs import replace

from claude_task.books.books import Books
from claude_task.books.ledger import Ledger
from claude_task.books.pace import take_daily_notice
from claude_task.client.protocol import events
from claude_task.model.limits.pace import Pace
from claude_task.model.limits.purse import is_plan
from claude_task.model.task.task import Task
from claude_task.stops.gate import reprice
from claude_task.stops.parking import wake_task, waking_caller
from claude_task.stops.workflows import forget_workflows
from claude_task.store.home import Home
from claude_task.tasks import pauses
from claude_task.tasks.estimate import Estimate
from claude_task.tasks.opening import opened, read_books
from claude_task.tasks.revisiting import agents_of_open_task
from claude_task.tasks.settlement import reopen


class Resumed(NamedTuple):
    unparked: Task | None = None
    woken: Estimate | None = None


class Tracked(NamedTuple):
    task: Task | None  # the session's open one
    pace: Pace | None  # that the user is to be told of


def track(home: Home, event: events.Event, now: float, is_attended: bool) -> Tracked:
    pace = None
    books = read_books(home, event.session, now)
    with opened(books):
        match event:
            case events.Launched():
                books.reservations.bind_by_call(event.session, event.call, event.agent)
                reprice(books, event, event.call, event.resolved_model)
            case events.AgentStart():
                books.reservations.bind_by_type(event.session, event.agent_type, event.agent)
            case events.LaunchOver():
                books.reservations.release_call(event.session, event.call)
            case events.AgentEnd():
                books.reservations.release_agent(event.session, event.agent)
            case events.Stop():
                # It lists all that still runs, which mends any end that went unannounced.
                books.reservations.release_all_but(event.session, event.running, event.has_workflow)
                if not event.has_workflow:
                    forget_workflows(books, event.session)
        if isinstance(event, events.Stop | events.Interrupt | events.LimitHit):
            books.reservations.expect_no_more(event.session)
            pauses.pause(books, event)
        if isinstance(event, events.Stop) and is_attended:
            pace = take_daily_notice(books, event.session)
    return Tracked(books.board.tasks.get(event.session), pace)


def track_prompt(home: Home, session: str, by_human: bool, now: float) -> Resumed:
    books = read_books(home, session, now)
    with opened(books):
        reopen(books, session)
        task = books.board.tasks.get(session)
        if task is None:
            return Resumed()
        task = pauses.resume(books, task, by_human, now)
        if task.parked and by_human:
            books.board.put(replace(task, parked=None))
            return Resumed(unparked=task)
        # After a limit error, no waiter has started, and the client goes on by itself instead.
        if task.parked and task.parked.until <= now:
            known_agents = agents_of_open_task(books, waking_caller(books, session))
            return Resumed(woken=wake_task(books, task, known_agents))
    return Resumed()


def is_on_a_plan(home: Home, session: str, now: float) -> bool:
    """With the transcript's evidence, which the light path does not read."""
    books = Books(home, Ledger(home, now), now)
    return is_plan(books.purses.of_session(session))
