"""Follows the hook events that change a task or a reservation."""

from typing import NamedTuple

from msgspec.structs import replace

from claude_task.books.books import Books
from claude_task.books.conversations import find_conversation
from claude_task.books.keeping import keep_up
from claude_task.books.ledger import Ledger
from claude_task.books.pace import take_daily_notice
from claude_task.client.caller import Caller
from claude_task.client.protocol import events
from claude_task.client.protocol.events import WORKFLOW
from claude_task.model.cost.cost import added
from claude_task.model.forecast.habits import TYPICAL_TURNS
from claude_task.model.forecast.workload import Agent
from claude_task.model.limits.pace import Pace
from claude_task.model.limits.purse import is_plan
from claude_task.model.task.board import Launch
from claude_task.model.task.task import Task
from claude_task.store.home import Home
from claude_task.tasks import pauses
from claude_task.tasks.opening import open_books
from claude_task.tasks.settlement import reopen


class Tracked(NamedTuple):
    task: Task | None  # the session's open one
    pace: Pace | None  # that the user is to be told of


def track(home: Home, event: events.Event, now: float, is_attended: bool) -> Tracked:
    pace = None
    with open_books(home, event.session, now) as books:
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
            case events.TurnEnd():
                # It lists all that still runs, which mends any end that went unannounced.
                books.reservations.release_all_but(event.session, event.running, event.has_workflow)
        if isinstance(event, events.TurnEnd | events.Interrupt | events.LimitHit):
            books.reservations.expect_no_more(event.session)
            pauses.pause(books, event)
        if isinstance(event, events.TurnEnd) and is_attended and not books.off_until(Caller(event.folder)):
            pace = take_daily_notice(books, event.session)
    if isinstance(event, events.TurnEnd | events.Interrupt | events.LimitHit):
        keep_up(books)
    return Tracked(books.board.tasks.get(event.session), pace)


def keep_the_rest(home: Home, now: float) -> None:
    keep_up(Books(home, Ledger(home, now), now), may_put_off=False)


def track_prompt(home: Home, session: str, by_human: bool, now: float) -> None:
    with open_books(home, session, now) as books:
        reopen(books, session)
        if session in books.board.tasks:
            pauses.resume(books, books.board.tasks[session], by_human, now)


def is_on_a_plan(home: Home, session: str, now: float) -> bool:
    """With the transcript's evidence, which the light path does not read."""
    books = Books(home, Ledger(home, now), now)
    return is_plan(books.purses.of_session(session))


def reprice(books: Books, event: events.Event, call: str, model: str) -> None:
    """At the model that the client resolved, which may not be the one that we expected."""
    launch = books.reservations.launch_of(event.session, call)
    if launch is None or launch.is_measured or launch.type == WORKFLOW or not model:
        return
    conversation = find_conversation(books, Caller(event.folder, event.session, is_claude=True))
    forecaster = books.forecaster(event.session, conversation)
    cost = forecaster.agent(conversation, Agent(launch.type, model), TYPICAL_TURNS)
    books.reservations.change(launch, replace(launch, costs=[cost]))


def note_launch(books: Books, launch: Launch, times: int = 1) -> None:
    """Count it against the agents that its session's task declared."""
    task = books.board.tasks.get(launch.session)
    if task and launch.at >= task.started_at:
        launched = task.launched + times * len(launch.costs)
        launched_usd = task.launched_usd + times * added(launch.costs).usd
        books.board.put(replace(task, launched=launched, launched_usd=launched_usd))
