"""`--approve`: the user's yes. It covers what they were last shown, and no more."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from claude_task.client.agents import Agents
from claude_task.client.environment import Caller
from claude_task.errors import UserError
from claude_task.model.cost.responses import Response, agent_runs, main_turns
from claude_task.model.decision.consent import as_shown, covers
from claude_task.model.task.lifecycle import has_begun
from claude_task.model.task.task import Request, Shown, Task
from claude_task.store.home import Home
from claude_task.tasks.books import Books
from claude_task.tasks.closing import require_tasks
from claude_task.tasks.estimating import Estimate, make_estimate, open_task
from claude_task.tasks.opening import opened, read_books
from claude_task.tasks.sessions import find_session
from claude_task.tasks.settling import reopen
from claude_task.tasks.subagents import read_agents

SMALLEST_SHARE_LEFT = 0.1


class Approved(NamedTuple):
    estimate: Estimate | None  # made afresh, if the yes was to a task
    launches: int
    extra_usage: bool


def approve(home: Home, caller: Caller, now: float) -> Approved:
    require_tasks(home)
    books = read_books(home, caller.session, now)
    known_agents = read_agents(books, caller, _declared_agents(books, caller))
    with opened(books):
        caller = caller._replace(session=find_session(books, caller))
        standings = books.standings(caller.session).values()
        is_full = any(standing.is_full for standing in standings)

        # A new estimate clears the denials, so any that are left are the last thing shown.
        denied = books.reservations.take_denials(caller.session)
        if denied:
            books.reservations.grant_passes(denied)
            return Approved(None, len(denied), extra_usage=is_full)

        reopen(books, caller.session)
        task = books.board.tasks.get(caller.session)
        if task is None:
            raise UserError("error.nothing_to_approve")
        return Approved(_approve_task(books, caller, task, known_agents), 0, extra_usage=is_full)


def _declared_agents(books: Books, caller: Caller) -> Sequence[str]:
    task = books.board.tasks.get(find_session(books, caller))
    if task is None:
        return []
    return task.request.agent_specs


def _approve_task(books: Books, caller: Caller, task: Task, known_agents: Agents) -> Estimate:
    shown = task.shown or Shown(task.quote.verdict)
    work = books.ledger.task(task)
    if has_begun(task, work):
        estimate = make_estimate(books, caller, _what_is_left(task, work), known_agents)
    else:  # the turns spent on asking are not part of the work
        estimate = make_estimate(books, caller, task.request, known_agents)
        books.workspace.withdraw(task)
        task = replace(open_task(books, caller, estimate), by_claude=task.by_claude)

    decision = estimate.judged.decision
    if not decision.proceed and not covers(shown, decision):
        books.board.put(replace(task, shown=as_shown(decision)))
        return replace(estimate, has_worsened=True)

    books.board.put(replace(task, approved=shown.verdict, shown=shown))
    purse = books.purses.of_session(caller.session)
    books.board.approvals[purse] = books.board.approvals.get(purse, {}) | shown.approvals
    if decision.verdict in ("confirm", "refuse"):
        decision = replace(decision, proceed=True, override="approved", retry_at=None)
    return replace(estimate, judged=replace(estimate.judged, decision=decision), alternatives=[])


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
