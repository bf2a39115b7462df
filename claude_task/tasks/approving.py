"""`--approve`: the user's yes, to the open task and to launches that the gate denied."""

from typing import NamedTuple

from msgspec.structs import replace

from claude_task.client.agents import Agents
from claude_task.client.environment import Caller
from claude_task.errors import UserError
from claude_task.model.cost.responses import Response, agent_runs, main_turns
from claude_task.model.decision.verdict import approvals_for
from claude_task.model.limits.limit import FULL
from claude_task.model.task.lifecycle import has_begun
from claude_task.model.task.task import Request, Task
from claude_task.store.home import Home
from claude_task.tasks.books import Books
from claude_task.tasks.closing import require_tasks
from claude_task.tasks.estimating import Estimate, make_estimate, open_task
from claude_task.tasks.opening import opened
from claude_task.tasks.sessions import find_session

SMALLEST_SHARE_LEFT = 0.1


class Approved(NamedTuple):
    estimate: Estimate | None  # made afresh, if a task is open
    launches: int
    extra_usage: bool


def approve(home: Home, caller: Caller, now: float) -> Approved:
    require_tasks(home)
    with opened(home, now) as books:
        caller = caller._replace(session=find_session(books, caller))
        task = books.board.tasks.get(caller.session)
        denied = books.reservations.take_denials(caller.session)
        if not task and not denied:
            raise UserError("error.nothing_to_approve")
        books.reservations.grant_passes(denied)
        estimate = None
        if task:
            estimate = _approve_task(books, caller, task)
        is_full = any(standing.used >= FULL for standing in books.standings.values())
        return Approved(estimate, len(denied), extra_usage=is_full)


def _approve_task(books: Books, caller: Caller, task: Task) -> Estimate:
    work = books.ledger.task(task)
    known_agents = Agents(books.home.claude, caller.folder)
    if has_begun(task, work):
        estimate = make_estimate(books, caller, _what_is_left(task, work), known_agents)
    else:  # the turns spent on asking are not part of the work
        estimate = make_estimate(books, caller, task.request, known_agents)
        task = open_task(books, caller, estimate)

    decision = estimate.judged.decision
    books.board.put(replace(task, approved=decision.verdict))
    books.board.approvals |= approvals_for(decision)
    if decision.verdict in ("confirm", "refuse"):
        decision = replace(decision, proceed=True, override="approved", retry_at=None)
    return replace(estimate, judged=replace(estimate.judged, decision=decision), alternatives=[])


def _what_is_left(task: Task, work: list[Response]) -> Request:
    request = task.request
    share = max(SMALLEST_SHARE_LEFT, 1 - main_turns(work) / task.quote.turns)
    if request.turns:
        request = replace(request, turns=max(1, round(request.turns * share)))
    if request.minutes:
        request = replace(request, minutes=round(request.minutes * share, 1))
    started = len(agent_runs(work))
    return replace(
        request, agents=max(0, request.agents - started), agent_specs=request.agent_specs[started:]
    )
