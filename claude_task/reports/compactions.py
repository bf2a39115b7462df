"""What compacting between tasks has saved, or would. Both are estimates, and leave out the lost detail."""

from operator import attrgetter
from typing import NamedTuple

from claude_task.model.cost.compacting import Compaction
from claude_task.model.cost.conversation import SUMMARY_TOKENS, USUAL_COMPACTION_POINT
from claude_task.model.cost.cost import Cost, added
from claude_task.model.cost.prices import Tokens
from claude_task.model.cost.responses import Response, between, grouped
from claude_task.model.cost.tariff import Tariff
from claude_task.model.limits.limit import DAY, FULL
from claude_task.reports.savings import compacting_sooner
from claude_task.store.accounts import account_home
from claude_task.store.home import Home
from claude_task.store.readings import logged_after
from claude_task.tasks.opening import read_books

SUGGESTION_DAYS = 7
WORTH_SUGGESTING = 0.1  # of the spend


class Compacted(NamedTuple):
    times: int = 0
    cost: Cost = Cost()  # the summaries, and writing them to the cache
    saved: Cost = Cost()  # after that cost, so it may be below zero


def compactions_in(asked: list[Compaction], responses: list[Response], tariff: Tariff) -> Compacted:
    if not asked:
        return Compacted()
    sessions = grouped([response for response in responses if not response.agent], attrgetter("session"))
    parts = []
    for session in {compaction.session for compaction in asked}:
        own = [compaction for compaction in asked if compaction.session == session]
        parts.append(_in_session(own, sessions[session], tariff))
    return Compacted(
        sum(part.times for part in parts),
        added(part.cost for part in parts),
        added(part.saved for part in parts),
    )


def share_worth_saving(home: Home, session: str, now: float) -> float:
    """Of the last week's spend, for someone who met a limit in it. Zero if that is under a tenth."""
    books = read_books(home, session, now)
    library = books.ledger.library
    since = library.within_reach(now - SUGGESTION_DAYS * DAY)
    logged = logged_after(account_home(home, books.metering(session).account.id), since)
    is_at_a_budget = any(budget.used >= budget.limit.stops_at for budget in books.budget_standings().values())
    if not (library.rejections(since) or is_at_a_budget or any(reading.used >= FULL for reading in logged)):
        return 0
    responses = library.since(since)
    tariff = books.tariff(session)
    total = tariff.total(responses)
    saved = compacting_sooner([response for response in responses if response.is_main_turn], tariff)
    share = saved.share_of(total) if total.usd else 0
    return share if share >= WORTH_SUGGESTING else 0


def _in_session(asked: list[Compaction], responses: list[Response], tariff: Tariff) -> Compacted:
    """Each turn would have carried the dropped tokens too, until the client compacted by itself."""
    times = 0
    cost = spared = Cost()
    dropped = 0.0
    previous_at = 0.0
    for turn in (response for response in responses if response.kind == "turn"):
        ours = [compaction for compaction in asked if previous_at < compaction.at <= turn.at]
        if turn.after_compaction and ours:
            times += 1
            dropped += max(0, ours[-1].context - turn.context)
            cost = cost.plus(_own_cost(ours[-1], turn, between(responses, previous_at, turn.at), tariff))
        elif turn.after_compaction or turn.context + dropped > USUAL_COMPACTION_POINT:
            dropped = 0
        carried = Tokens(cache_read=dropped)
        if turn.uncached > turn.cache_read and not turn.after_compaction:
            carried = Tokens.written(dropped, for_an_hour=not turn.write_5m)
        spared = spared.plus(tariff.charge(turn, carried))
        previous_at = turn.at
    for summary in between(responses, previous_at, float("inf")):  # with no turn after it, it only cost
        if summary.kind == "compaction" and any(previous_at < compaction.at for compaction in asked):
            times += 1
            cost = cost.plus(tariff.total([summary]))
    return Compacted(times, cost, spared.minus(cost))


def _own_cost(compaction: Compaction, turn: Response, before_it: list[Response], tariff: Tariff) -> Cost:
    request = tariff.total(response for response in before_it if response.kind == "compaction")
    if not request.usd:  # no transcript holds it
        request = tariff.charge(turn, Tokens(cache_read=compaction.context, output=SUMMARY_TOKENS))
    return request.plus(tariff.charge(turn, Tokens(write_5m=turn.write_5m, write_1h=turn.write_1h)))
