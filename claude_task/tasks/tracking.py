"""Follows the hook events that change a task or a reservation, and need no answer."""

from claude_task.client import events
from claude_task.model.limits.purse import is_plan
from claude_task.model.task.task import Task
from claude_task.store.home import Home
from claude_task.tasks import pausing
from claude_task.tasks.books import Books
from claude_task.tasks.ledger import Ledger
from claude_task.tasks.opening import opened, read_books


def track(home: Home, event: events.Event, now: float) -> Task | None:
    """Returns the session's open task."""
    books = read_books(home, event.session, now)
    with opened(books):
        match event:
            case events.Launched():
                books.reservations.bind_by_call(event.session, event.call, event.agent)
            case events.AgentStart():
                books.reservations.bind_by_type(event.session, event.agent_type, event.agent)
            case events.LaunchOver():
                books.reservations.release_call(event.session, event.call)
            case events.AgentEnd():
                books.reservations.release_agent(event.session, event.agent)
            case events.Stop():
                # It lists all that still runs, which mends any end that went unannounced.
                books.reservations.release_all_but(event.session, event.running)
                pausing.pause(books, event)
            case events.Interrupt() | events.LimitHit():
                pausing.pause(books, event)
    return books.board.tasks.get(event.session)


def track_prompt(home: Home, session: str, by_human: bool, now: float) -> None:
    books = read_books(home, session, now)
    with opened(books):
        pausing.resume(books, session, by_human)


def is_on_a_plan(home: Home, session: str, now: float) -> bool:
    """With the transcript's evidence, which the light path does not read."""
    books = Books(home, Ledger(home, now), now)
    return is_plan(books.purses.of_session(session))
