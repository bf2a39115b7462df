"""Judges work again once it has outrun its estimate, or has run long with none."""

from typing import NamedTuple

from claude_task.books.conversations import find_conversation
from claude_task.client.caller import Caller
from claude_task.model.cost.cost import Cost, added
from claude_task.model.cost.responses import between, main_turns
from claude_task.model.decision.projection import Demand, Projection, grade
from claude_task.model.decision.verdict import decide, on_fresh_readings
from claude_task.model.forecast.workload import Workload
from claude_task.store.home import Home
from claude_task.tasks.opening import open_books

# In recorded work, a task that has run one to two times its guess has this much of that guess left.
LIKELY_SHARE_LEFT = 0.65
BAD_SHARE_LEFT = 3


class Overrun(NamedTuple):
    description: str | None  # None for work that was never estimated
    turns: int
    cause: Projection
    now: float


def recheck(home: Home, caller: Caller, since: float, now: float) -> list[Overrun]:
    """For each limit that would refuse the rest of the work, if that cannot wait. It began at `since`."""
    with open_books(home, caller.session, now) as books:
        task = books.board.tasks.get(caller.session)
        work = between(books.ledger.session(caller.session, since), since, now)
        turns = main_turns(work)
        guess: float = turns
        if task:
            guess = max(task.quote.turns, turns / 2)

        conversation = find_conversation(books, caller)
        forecaster = books.forecaster(caller.session, conversation)
        expected = forecaster.turns(conversation, LIKELY_SHARE_LEFT * guess)
        high = forecaster.turns(conversation, BAD_SHARE_LEFT * guess)
        books.reservations.expect_more(caller.session, expected)

        own_agents = added(books.reservations.of_agents(caller.session, forecaster.tariff))
        situation = on_fresh_readings(books.situation(caller, own_agents))
        reach = {}
        for name, standing in situation.standings.items():
            reach[name] = forecaster.reach(Workload(conversation), standing.resets_at - now)
        decision = decide(situation, Demand(expected, high, reach))
    if decision.proceed or decision.verdict != "refuse":
        return []
    spent = forecaster.tariff.total(work)
    description = task.request.description if task else None
    return [
        Overrun(description, turns, cause, now) for cause in decision.causes if _is_pressing(cause, spent)
    ]


def _is_pressing(cause: Projection, spent: Cost) -> bool:
    """Not if the work could spend as much again and stay clear of the limit: it is judged again before."""
    standing = cause.standing
    if standing.is_full:  # the notice of extra usage has said all that there is to say
        return False
    return grade(cause.limit, standing.used + cause.others + standing.amount(spent)) != "ok"
