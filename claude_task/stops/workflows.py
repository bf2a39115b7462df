"""A workflow's agents pass the gate one by one. When one would not fit, they queue behind a question."""

from typing import NamedTuple

from msgspec.structs import replace

from claude_task.books.books import Books
from claude_task.client.protocol.relay import Spawning, UsersAnswer
from claude_task.model.cost.load import Cost, added
from claude_task.model.cost.responses import agent_runs
from claude_task.model.decision.consent import as_shown, covers
from claude_task.model.decision.verdict import Decision
from claude_task.model.limits.limit import DAY, LONGEST_WAIT
from claude_task.model.limits.readings import RESET_MARGIN_SECONDS
from claude_task.model.task.board import Launch, WorkflowRun
from claude_task.stops.gate import at_the_gate
from claude_task.stops.launch_trial import LaunchTrial
from claude_task.store.home import Home
from claude_task.store.sessions import ended_at, load_watch
from claude_task.tasks.opening import opened, read_books
from claude_task.tasks.waits import LONGEST_UNATTENDED_WAIT


class WorkflowQuestion(NamedTuple):
    decision: Decision
    finished: int  # agents
    running: int
    until: float  # the reset that waiting would be for
    now: float


class Held(NamedTuple):
    until: float
    is_news: bool = False


class Stopped(NamedTuple):
    words: str  # the user's own, if they typed any


Passage = WorkflowQuestion | Held | Stopped | None  # None lets the agent start


def pass_gate(home: Home, spawn: Spawning, now: float) -> Passage:
    with at_the_gate(home, spawn, now) as (books, trial):
        _forget_old_runs(books)
        passage = _passage(books, trial, spawn)
    if books.workspace.save_error and not isinstance(passage, Stopped):
        return None  # no answer could be recorded, so the question would never end
    return passage


def abandon(home: Home, spawn: Spawning, now: float) -> None:
    """Ends the hold. If other agents still queue, the next one is judged afresh."""
    books = read_books(home, spawn.session, now)
    with opened(books):
        books.reservations.release_call(spawn.session, spawn.call)
        run = books.board.workflows.get(spawn.workflow)
        if run:
            books.board.workflows[spawn.workflow] = replace(run, held_until=0, asked=None)


def forget_workflows(books: Books, session: str) -> None:
    for run_id, run in list(books.board.workflows.items()):
        if run.session == session:
            del books.board.workflows[run_id]


def stop_held_workflows(books: Books, session: str) -> bool:
    """Returns whether there was one."""
    has_stopped_one = False
    for run_id, run in books.board.workflows.items():
        if run.session == session and run.held_until > books.now:
            books.board.workflows[run_id] = _stopped(run)
            has_stopped_one = True
    return has_stopped_one


def _forget_old_runs(books: Books) -> None:
    """A client that quits or is killed does not say that its workflows are over."""
    for run_id, run in list(books.board.workflows.items()):
        if books.now - max(run.judged_at, run.held_until) > DAY:
            del books.board.workflows[run_id]


def _passage(books: Books, trial: LaunchTrial, spawn: Spawning) -> Passage:
    run = books.board.workflows.get(spawn.workflow)
    if run is None and (spawn.is_held or spawn.answer):  # it was stopped while this agent queued
        return Stopped("")
    if run is None or run.call != spawn.parent_call:  # a run that is resumed keeps its id
        run = WorkflowRun(spawn.session, spawn.parent_call, judged_at=books.now)

    if run.held_until and ended_at(books.home, run.session) >= run.judged_at:
        run = _stopped(run)
    if spawn.answer and not run.is_stopped:
        run = _answered(run, spawn.answer)
    if run.held_until <= books.now:
        run = replace(run, held_until=0, asked=None)
    books.board.workflows[spawn.workflow] = run

    if run.is_stopped:
        return Stopped(run.words)
    if run.held_until:
        return Held(run.held_until, is_news=spawn.answer == ("chosen", "wait"))
    # A workflow may outlive `/clear`, which changes the session's id.
    return _judge(books, trial, spawn, replace(run, session=spawn.session, judged_at=books.now))


def _stopped(run: WorkflowRun, words: str = "") -> WorkflowRun:
    return replace(run, held_until=0, asked=None, is_stopped=True, words=words)


def _answered(run: WorkflowRun, answer: UsersAnswer) -> WorkflowRun:
    if answer.outcome == "withdrawn":  # its hold has run out, and another question may be up by now
        return run
    if answer == ("chosen", "wait"):
        return replace(run, asked=None)
    decided = replace(run, held_until=0, asked=None)
    if answer == ("chosen", "go_on"):
        return replace(decided, approved=run.asked)
    if answer.outcome == "unasked":
        return replace(decided, can_ask=False)
    if answer.outcome == "typed":
        return _stopped(run, answer.text)
    return _stopped(run)


def _judge(books: Books, trial: LaunchTrial, spawn: Spawning, run: WorkflowRun) -> Passage:
    finished = _costs_of_finished_agents(books, spawn)
    costs = trial.costs(spawn.agent_type, spawn.named_model)
    if finished:  # they say more about this workflow than all of history does
        costs = [added(finished).times(1 / len(finished))]
    decision = trial.decide(costs)

    watch = load_watch(books.home, spawn.session)
    can_ask = run.can_ask and watch.attended and watch.shows_dialogs
    is_approved = run.approved is not None and covers(run.approved, decision)
    goes_unasked = not can_ask and decision.verdict == "confirm"
    if decision.proceed or is_approved or goes_unasked or watch.job:
        launch = Launch(spawn.call, spawn.session, books.now, spawn.agent_type, costs)
        books.reservations.reserve(replace(launch, workflow=spawn.workflow, is_measured=bool(finished)))
        books.board.workflows[spawn.workflow] = run
        return None

    until = max(cause.standing.resets_at for cause in decision.causes) + RESET_MARGIN_SECONDS
    held = replace(run, held_until=until)
    if can_ask:
        books.board.workflows[spawn.workflow] = replace(held, asked=as_shown(decision))
        return WorkflowQuestion(decision, len(finished), len(trial.running), until, books.now)
    longest = LONGEST_UNATTENDED_WAIT
    if watch.attended:
        longest = LONGEST_WAIT
    if until - books.now > longest:
        books.board.workflows[spawn.workflow] = _stopped(run)
        return Stopped("")
    books.board.workflows[spawn.workflow] = held
    return Held(until, is_news=True)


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
