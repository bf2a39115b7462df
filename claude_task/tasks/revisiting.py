"""Estimates a task afresh, before a yes or after a wait."""

from msgspec.structs import replace

from claude_task.books.books import Books
from claude_task.books.subagents import read_agents
from claude_task.client.caller import Caller
from claude_task.model.cost.responses import Response, agent_runs, main_turns
from claude_task.model.task.lifecycle import has_begun
from claude_task.model.task.task import Request, Task
from claude_task.tasks.estimate import Estimate, make_estimate, open_task
from claude_task.tasks.settlement import make_way

SMALLEST_SHARE_LEFT = 0.1


def estimate_again(books: Books, caller: Caller, task: Task) -> Estimate:
    """Of what is left of it."""
    request = task.request
    work = books.ledger.task(task)
    if has_begun(task, work):
        request = _what_is_left(task, work)
    return make_estimate(books, caller, request, read_agents(books, caller, request.agent_specs))


def take_up(books: Books, caller: Caller, task: Task, estimate: Estimate) -> Task:
    """As its session's open task. One that has not begun starts from now: asking is not work."""
    if task.phase == "parked":
        make_way(books, task.session)
    if not has_begun(task, books.ledger.task(task)):
        books.workspace.withdraw(task)
        return open_task(books, caller._replace(is_claude=task.by_claude), estimate, task.id)
    if not task.is_under_way:  # a look at its figures does not stop work that has begun
        task = task.after(estimate.transition, books.now)
    task = task.resumed(books.now)
    books.board.put(task)
    return task


def approve_task(books: Books, task: Task) -> None:
    books.board.put(task.after("approve", books.now))


def set_aside(books: Books, task: Task) -> Task:
    """Takes it off the board, to be parked."""
    books.board.take_off(task)
    books.reservations.expect_no_more(task.session)
    return task.after("park", books.now).paused(books.now, "parked")


def _what_is_left(task: Task, work: list[Response]) -> Request:
    request = task.request
    share = 1.0
    if task.phase in ("running", "parked"):  # or its turns may all have been asking, which is no work
        share = max(SMALLEST_SHARE_LEFT, 1 - main_turns(work) / task.quote.turns)
    if request.turns:
        request = replace(request, turns=max(1, round(request.turns * share)))
    if request.minutes:
        request = replace(request, minutes=max(0.1, round(request.minutes * share, 1)))
    started = len(agent_runs(work))
    return replace(
        request, agents=max(0, request.agents - started), agent_specs=request.agent_specs[started:]
    )
