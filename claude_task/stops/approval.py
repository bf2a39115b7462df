"""The user's yes. It covers what they were last shown, and no more."""

from typing import NamedTuple

from msgspec.structs import replace

from claude_task.books.books import Books
from claude_task.books.sessions import find_session
from claude_task.client.environment import Caller
from claude_task.client.settings.agents import Agents
from claude_task.errors import UserError
from claude_task.model.decision.consent import covers, lasting_until_reset, widest
from claude_task.model.limits.limit import Limit
from claude_task.model.limits.rules import Halt
from claude_task.model.limits.standing import Standings
from claude_task.model.task.board import Launch
from claude_task.model.task.task import Shown, Task
from claude_task.store.home import Home
from claude_task.tasks.closing import require_tasks
from claude_task.tasks.estimate import Estimate
from claude_task.tasks.lifting import halts_shown, lift
from claude_task.tasks.opening import opened, read_books
from claude_task.tasks.revisiting import agents_of_open_task, revisit
from claude_task.tasks.settlement import reopen


class Approved(NamedTuple):
    estimate: Estimate | None  # made afresh, if the yes is to a task
    launches: int
    extra_usage: bool
    lifted: list[Limit] = []  # as they now stand


class Halted(NamedTuple):
    halts: list[Halt]
    now: float


class DeniedLaunches(NamedTuple):
    launches: list[Launch]
    standings: Standings
    now: float


def approve(home: Home, caller: Caller, now: float) -> Approved:
    """`--approve`."""
    require_tasks(home)
    books = read_books(home, caller.session, now)
    known_agents = agents_of_open_task(books, caller)
    with opened(books):
        caller = caller._replace(session=find_session(books, caller))
        standings = books.standings(caller.session).values()
        is_full = any(standing.is_full for standing in standings)

        lifted = lift(books, caller.session)
        if lifted:
            return Approved(None, 0, extra_usage=is_full, lifted=lifted)

        # A new estimate clears the denials, so any that are left are the last thing shown.
        denied = books.reservations.take_denials(caller.session)
        if denied:
            books.reservations.grant_passes(denied)
            return Approved(None, len(denied), extra_usage=is_full)

        reopen(books, caller.session)
        task = books.board.tasks.get(caller.session)
        if task is None:
            raise UserError("error.nothing_to_approve")
        return Approved(say_yes(books, caller, task, known_agents), 0, extra_usage=is_full)


def show_for_approval(home: Home, caller: Caller, now: float) -> Estimate | DeniedLaunches | Halted | None:
    """What `--approve` would be a yes to, for its permission dialog."""
    books = read_books(home, caller.session, now)
    known_agents = agents_of_open_task(books, caller)
    with opened(books):
        halts = halts_shown(books, caller.session)
        if halts:
            return Halted(halts, now)
        denied = books.reservations.denials(caller.session)
        if denied:
            return DeniedLaunches(denied, books.standings(caller.session), now)
        task = books.board.tasks.get(caller.session)
        if task is None:
            return None
        _, estimate = revisit(books, caller, task, known_agents)
        return estimate


def say_yes(
    books: Books, caller: Caller, task: Task, known_agents: Agents, until_reset: bool = False
) -> Estimate:
    """The estimate says `has_worsened` if the yes does not cover it, and the user has to be asked again."""
    shown = task.shown or Shown(task.quote.verdict)
    task, estimate = revisit(books, caller, task, known_agents)
    decision = estimate.judged.decision
    if not decision.proceed and not covers(shown, decision):
        return replace(estimate, has_worsened=True)

    books.board.put(replace(task, approved=shown.verdict, shown=shown))
    approvals = shown.approvals
    if until_reset:
        approvals = lasting_until_reset(approvals)
    purse = books.purses.of_session(caller.session)
    books.board.approvals[purse] = widest(books.board.approvals.get(purse, {}), approvals)
    if decision.verdict in ("confirm", "refuse"):
        return replace(estimate, judged=estimate.judged.let_through("approved"), alternatives=[])
    return estimate
