"""Estimates an open task afresh, before a yes or after a wait."""

from msgspec.structs import replace

from claude_task.books.books import Books
from claude_task.books.sessions import find_session
from claude_task.books.subagents import read_agents
from claude_task.client.environment import Caller
from claude_task.client.settings.agents import Agents
from claude_task.model.cost.responses import Response, agent_runs, main_turns
from claude_task.model.decision.consent import as_shown
from claude_task.model.task.lifecycle import has_begun
from claude_task.model.task.task import Request, Task
from claude_task.tasks.estimate import Estimate, make_estimate, open_task

SMALLEST_SHARE_LEFT = 0.1


def agents_of_open_task(books: Books, caller: Caller) -> Agents:
    """Call it before taking the lock."""
    task = books.board.tasks.get(find_session(books, caller))
    if task is None:
        return read_agents(books, caller)
    return read_agents(books, caller, task.request.agent_specs)


def revisit(books: Books, caller: Caller, task: Task, known_agents: Agents) -> tuple[Task, Estimate]:
    """The task comes back unparked. One that has not begun starts from now: asking is not work."""
    work = books.ledger.task(task)
    if has_begun(task, work):
        estimate = make_estimate(books, caller, _what_is_left(task, work), known_agents)
        task = replace(task.resumed(books.now), parked=None)
    else:
        estimate = make_estimate(books, caller, task.request, known_agents)
        books.workspace.withdraw(task)
        restarted = open_task(books, caller, estimate)
        task = replace(restarted, id=task.id, by_claude=task.by_claude, approved=task.approved)
    task = replace(task, shown=as_shown(estimate.judged.decision), to_ask=False)
    books.board.put(task)
    return task, estimate


def _what_is_left(task: Task, work: list[Response]) -> Request:
    request = task.request
    share = 1.0
    if task.may_start:  # otherwise its turns may all have been asking, which never shrinks a task
        share = max(SMALLEST_SHARE_LEFT, 1 - main_turns(work) / task.quote.turns)
    if request.turns:
        request = replace(request, turns=max(1, round(request.turns * share)))
    if request.minutes:
        request = replace(request, minutes=max(0.1, round(request.minutes * share, 1)))
    started = len(agent_runs(work))
    return replace(
        request, agents=max(0, request.agents - started), agent_specs=request.agent_specs[started:]
    )
