"""The estimate that opens a task, and the stop that it leaves if the task may not proceed."""

from msgspec.structs import replace

from claude_task.books.books import Books
from claude_task.books.ledger import Ledger
from claude_task.books.sessions import identified
from claude_task.books.subagents import read_agents
from claude_task.client.caller import Caller
from claude_task.model.task.task import Request, Task
from claude_task.stops.parking import obstacle_to_waiting, park, parked_in, unpark
from claude_task.stops.register import Register
from claude_task.store.home import Home
from claude_task.tasks.estimate import Estimate, make_estimate, open_task
from claude_task.tasks.opening import opened
from claude_task.tasks.settlement import make_way, record_end


def estimate(home: Home, caller: Caller, request: Request, now: float, dry_run: bool = False) -> Estimate:
    books = Books(home, Ledger(home, now), now)
    known_agents = read_agents(books, caller, request.agent_specs)  # refuses bad input before we save
    books.read_ahead(caller.session)
    with opened(books, must_save=False):
        is_from_terminal = not caller.session
        caller = identified(books, caller)
        running = books.board.tasks.get(caller.session)
        if is_from_terminal and running and running.by_claude:
            return make_estimate(books, caller, request, known_agents, beside_open_task=True)
        if dry_run or not caller.session:
            return make_estimate(books, caller, request, known_agents)
        if caller.job:
            return _within_a_job(make_estimate(books, caller, request, known_agents))
        _make_way(books, caller.session, request)
        result = make_estimate(books, caller, request, known_agents)
        task = open_task(books, caller, result)
        if not result.judged.decision.proceed:
            result = _stopped(books, caller, task, result)

    if books.workspace.save_error:
        return replace(result, unsaved_in=home.state, parked_until=None)
    return result


def _within_a_job(result: Estimate) -> Estimate:
    """The job is the task. It has its reservation, and pauses at the limit, so nothing here need stop."""
    if result.judged.decision.proceed:
        return result
    return replace(result, judged=result.judged.let_through("job"), alternatives=[])


def _make_way(books: Books, session: str, request: Request) -> None:
    make_way(books, session)
    register = Register(books)
    register.forget(*register.in_session(session, "launch"))  # they were part of the task before
    for parked in parked_in(books, session):
        if parked.task.request.description == request.description:
            unpark(books, parked.task)
            record_end(books, parked.task, "replaced", parked.task.phase_at)


def _stopped(books: Books, caller: Caller, task: Task, result: Estimate) -> Estimate:
    """Park the task if a reset is near, or else leave it for the plugin to ask about."""
    decision = result.judged.decision
    stop = result.as_stop(task)
    if caller.is_claude and caller.attended and not decision.retry_at:
        stop = stop._replace(answer="")
    Register(books).record(stop)
    if caller.is_claude and decision.retry_at and not obstacle_to_waiting(books, caller, decision.retry_at):
        park(books, task, decision.retry_at)
        return replace(result, parked_until=decision.retry_at)
    return result
