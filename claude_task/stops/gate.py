"""The fan-out gate: reserves each launch's cost, and denies one that would pass a limit."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from msgspec.structs import replace

from claude_task.books.books import Books
from claude_task.books.conversations import find_conversation
from claude_task.books.subagents import read_agents
from claude_task.client.environment import Caller, find_caller
from claude_task.client.protocol.events import WORKFLOW, Event, LaunchRequest
from claude_task.client.protocol.relay import Spawned, Spawning
from claude_task.model.decision.projection import Projection
from claude_task.model.forecast.habits import TYPICAL_TURNS
from claude_task.model.forecast.workload import Agent
from claude_task.model.task.board import Launch
from claude_task.model.task.task import Task
from claude_task.stops.launch_trial import LaunchTrial
from claude_task.store.errorlog import log_error
from claude_task.store.home import Home
from claude_task.store.sessions import load_watch
from claude_task.tasks.opening import opened, read_books


class Denial(NamedTuple):
    cause: Projection
    running: int  # agents
    fitting_model: str | None


@contextmanager
def at_the_gate(
    home: Home, request: LaunchRequest | Spawning, now: float
) -> Iterator[tuple[Books, LaunchTrial]]:
    books = read_books(home, request.session, now)
    caller = find_caller(request.session)._replace(folder=request.folder, is_claude=True, attended=True)
    known_agents = read_agents(books, caller)
    known_agents.read_ahead(request.agent_type)
    with opened(books, must_save=False):  # a denial stands even if it cannot be recorded
        books.reservations.release_call(request.session, request.call)  # a call may be delivered twice
        if isinstance(request, Spawning):
            # A workflow's own reservation was a guess at its size. Its agents now come one by one.
            books.reservations.release_call(request.session, request.parent_call)
        yield books, LaunchTrial(books, caller, request.model, known_agents)
    if books.workspace.save_error:
        log_error(home, "hook", str(books.workspace.save_error), now)


def admit(home: Home, request: LaunchRequest | Spawning, now: float) -> Denial | None:
    with at_the_gate(home, request, now) as (books, trial):
        task = books.board.tasks.get(request.session)
        costs = trial.costs(request.agent_type, request.named_model)
        declared = task is not None and task.launched + len(costs) <= task.request.agents
        launch = Launch(request.call, request.session, now, request.agent_type, costs, declared)

        decision = trial.decide(costs)
        if decision.verdict == "refuse" and not _is_excused(books, task, launch):
            books.reservations.deny(launch)
            return Denial(decision.causes[0], len(trial.running), trial.fitting_model(request.agent_type))

        books.reservations.reserve(launch)
        if task:
            books.board.put(replace(task, launched=task.launched + len(costs)))
        return None


def confirm_spawn(home: Home, event: Spawned, now: float) -> None:
    """The client has started the agent, and says which it is and what it runs on."""
    books = read_books(home, event.session, now)
    with opened(books):
        if not event.agent:
            books.reservations.release_call(event.session, event.call)
            return
        books.reservations.bind_by_call(event.session, event.call, event.agent)
        reprice(books, event, event.call, event.resolved_model)


def reprice(books: Books, event: Event, call: str, model: str) -> None:
    """At the model that the client resolved, which may not be the one that we expected."""
    launch = books.reservations.launch_of(event.session, call)
    if launch is None or launch.is_measured or launch.type == WORKFLOW or not model:
        return
    conversation = find_conversation(books, Caller(event.folder, event.session, is_claude=True))
    forecaster = books.forecaster(event.session, conversation)
    cost = forecaster.agent(conversation, Agent(launch.type, model), TYPICAL_TURNS)
    books.reservations.change(launch, replace(launch, costs=[cost]))


def _is_excused(books: Books, task: Task | None, launch: Launch) -> bool:
    if load_watch(books.home, launch.session).job:  # its agents are held at the limit instead
        return True
    # A yes to a refusal covers the agents that it listed, and no others.
    if launch.declared and task and task.approved == "refuse":
        return True
    return books.reservations.use_pass(launch)
