"""A workflow's agents pass the gate one by one. When one would not fit, they queue behind a question."""

from typing import NamedTuple

from msgspec.structs import replace

from claude_task.books.books import Books
from claude_task.client.protocol.relay import Spawning
from claude_task.model.cost.cost import Cost, added
from claude_task.model.cost.responses import agent_runs
from claude_task.model.decision.verdict import Decision
from claude_task.model.limits.limit import DAY
from claude_task.model.step import Step, next_step
from claude_task.model.stop import LONGEST_UNATTENDED_WAIT, LONGEST_WAIT, Stop, ends_at
from claude_task.model.task.board import Launch
from claude_task.stops.gate import at_the_gate, is_in_a_job
from claude_task.stops.launch_trial import LaunchTrial
from claude_task.stops.register import Register
from claude_task.store.home import Home
from claude_task.store.sessions import ended_at, is_attended, load_watch
from claude_task.tasks.opening import open_books


class Held(NamedTuple):
    step: Step
    decision: Decision
    finished: int  # agents
    running: int


def pass_gate(home: Home, spawn: Spawning, now: float) -> Held | None:
    """None lets the agent start."""
    with at_the_gate(home, spawn, now) as (books, trial):
        held = _judge(books, trial, spawn, _standing_answer(books, spawn))
    if books.workspace.save_error and held and held.step.action != "end":
        return None  # no answer could be recorded, so the question would never end
    return held


def let_go(home: Home, session: str, now: float, call: str = "") -> None:
    """Its workflows are over, or the agent of this call was stopped at the gate."""
    with open_books(home, session, now) as books:
        books.reservations.release_call(session, call)
        register = Register(books)
        stops = register.in_session(session, "workflow")
        register.forget(*(stop for stop in stops if not call or stop.answer != "stop"))


def _standing_answer(books: Books, spawn: Spawning) -> Stop | None:
    """The run's stop, if the user has said to wait or to stop."""
    register = Register(books)
    stop = register.find("workflow", spawn.run)
    if stop and ended_at(books.home, stop.session) >= stop.at:
        return register.answer(stop, "stop")
    if stop and stop.answer == "stop":
        return stop
    if spawn.stop and spawn.choice == "go_on":
        register.grant(spawn.stop)
        return None
    if spawn.stop and spawn.choice == "wait":
        stop = register.answer(spawn.stop, "wait")
    elif spawn.stop and spawn.was_answered:
        return register.answer(spawn.stop, "stop")
    if stop and stop.answer == "wait" and books.now < ends_at(stop):
        return stop
    return None


def _judge(books: Books, trial: LaunchTrial, spawn: Spawning, answered: Stop | None) -> Held | None:
    register = Register(books)
    finished = _costs_of_finished_agents(books, spawn)
    costs = trial.costs(spawn.agent_type, spawn.named_model)
    if finished:  # they say more about this workflow than all of history does
        costs = [added(finished).times(1 / len(finished))]
    decision = trial.decide(costs)
    stop = answered or decision.as_stop("workflow", spawn.run, spawn.session, books.now)

    attended = is_attended(books.home, spawn.session)
    can_ask = attended and load_watch(books.home, spawn.session).shows_dialogs and not spawn.was_unasked
    goes_unasked = is_in_a_job(books.home) or (not can_ask and decision.verdict == "confirm")
    if not answered and (decision.proceed or goes_unasked or register.lets_through(stop)):
        launch = Launch(spawn.call, spawn.session, books.now, spawn.agent_type, costs)
        books.reservations.reserve(replace(launch, workflow=spawn.workflow, is_measured=bool(finished)))
        register.forget(stop)
        return None

    step = next_step(stop, books.now, can_ask, LONGEST_WAIT if attended else LONGEST_UNATTENDED_WAIT)
    if step.action == "ask":
        register.record(stop)
    else:
        register.answer(stop, "wait" if step.action == "pause" else "stop")
    return Held(step, decision, len(finished), len(trial.running))


def _costs_of_finished_agents(books: Books, spawn: Spawning) -> list[Cost]:
    tariff = books.tariff(spawn.session)
    running = {launch.agent for launch in books.board.launches}
    costs = []
    for run in agent_runs(books.ledger.session(spawn.session, books.now - DAY)):
        # An agent that is given a schema ends on a tool call.
        has_finished = not run[-1].calls_tool or run[-1].agent not in running
        if run[0].workflow == spawn.workflow and has_finished:
            costs.append(tariff.total(run))
    return costs
