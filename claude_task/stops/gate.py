"""The fan-out gate: reserves each launch's cost, and denies one that would pass a limit."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from claude_task.books.books import Books
from claude_task.books.subagents import read_agents
from claude_task.client.caller import find_caller
from claude_task.client.environment import current_job
from claude_task.client.protocol.events import LaunchRequest
from claude_task.client.protocol.relay import Spawned, Spawning
from claude_task.model.cost.cost import added
from claude_task.model.decision.projection import Projection
from claude_task.model.stop import Stop
from claude_task.model.task.board import Launch
from claude_task.model.task.task import Task
from claude_task.stops.launch_trial import LaunchTrial
from claude_task.stops.register import Register
from claude_task.store import jobs
from claude_task.store.errorlog import log_error
from claude_task.store.home import Home
from claude_task.tasks.opening import open_books, opened, read_books
from claude_task.tasks.tracking import note_launch, reprice


class Denial(NamedTuple):
    cause: Projection | None  # none if it is the number of agents alone
    running: int  # agents
    fitting_model: str | None = None


@contextmanager
def at_the_gate(
    home: Home, request: LaunchRequest | Spawning, now: float
) -> Iterator[tuple[Books, LaunchTrial]]:
    books = read_books(home, request.session, now)
    caller = find_caller(request.session)._replace(folder=request.folder, is_claude=True, attended=True)
    known_agents = read_agents(books, caller)
    known_agents.read_ahead(request.agent_type)
    with opened(books, must_save=False):  # a denial stands even if it cannot be recorded
        if earlier := books.reservations.launch_of(request.session, request.call):  # delivered twice
            books.reservations.release_call(request.session, request.call)
            if not earlier.workflow:
                note_launch(books, earlier, times=-1)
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
        usd, load = added(costs)
        stop = decision.as_stop("launch", request.agent_type, request.session, now)
        stop = stop._replace(agents=len(costs), usd=usd, load=load)
        register = Register(books)
        is_refused = stop.verdict == "refuse" and not decision.proceed and not is_in_a_job(home)
        if is_refused and not _is_excused(register, task, launch, stop):
            register.record(stop)
            return Denial(decision.causes[0], len(trial.running), trial.fitting_model(request.agent_type))
        if not is_refused and trial.is_one_too_many(launch) and not _is_excused(register, task, launch, stop):
            register.record(stop)
            return Denial(None, trial.subagents)
        books.reservations.reserve(launch)
        note_launch(books, launch)
        return None


def confirm_spawn(home: Home, event: Spawned, now: float) -> None:
    """The client has started the agent, and says which it is and what it runs on."""
    with open_books(home, event.session, now) as books:
        if not event.agent:
            books.reservations.release_call(event.session, event.call)
            return
        books.reservations.bind_by_call(event.session, event.call, event.agent)
        reprice(books, event, event.call, event.resolved_model)


def is_in_a_job(home: Home) -> bool:
    """Then agents are let through, and pause at the limit instead."""
    return jobs.is_alive(home, current_job())


def _is_excused(register: Register, task: Task | None, launch: Launch, stop: Stop) -> bool:
    # A yes to a task covers the agents that it listed, and no others.
    if launch.declared and task:
        if stop.verdict != "refuse" and task.may_start:
            return True
        as_its_task = Stop("task", task.id, task.session, stop.at, [])
        if not _is_far_dearer(task, stop) and register.lets_through(as_its_task):
            return True
    return register.lets_through(stop)


def _is_far_dearer(task: Task, stop: Stop) -> bool:
    """Than the agents that the task named. Those of no stated type may be of any."""
    names_them_all = len(task.request.agent_specs) == task.request.agents
    return names_them_all and task.launched_usd + stop.usd > task.quote.agents_usd_high
