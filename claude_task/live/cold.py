"""A prompt on a cold cache pays for the rebuild before Claude can ask, so the user is asked instead."""

from typing import NamedTuple

from claude_task.model.cost.conversation import FRESH_CONTEXT, conversation_of
from claude_task.model.cost.cost import Cost
from claude_task.model.limits.limit import Limit, shortest
from claude_task.model.session import Snapshot
from claude_task.model.summary import Rates, Summary
from claude_task.store import sessions
from claude_task.store.accounts import account_of
from claude_task.store.home import Home
from claude_task.store.prices import pricer_for

ANSWER_SECONDS = 180


class CostlyRebuild(NamedTuple):
    limit: Limit
    tokens: float
    points: float
    saved_by_clearing: float
    sent_anyway_at: float


def rebuild_cost(snapshot: Snapshot, summary: Summary, rates: Rates) -> Cost:
    return pricer_for(conversation_of(snapshot, cold=True), summary.prices, rates.corrections).rebuild()


def take_costly_rebuild(home: Home, session: str, summary: Summary, now: float) -> CostlyRebuild | None:
    """Each expiry of the cache is asked about once."""
    snapshot = sessions.load_snapshot(home, session)
    if not snapshot or not snapshot.is_cold(now):
        return None
    watch = sessions.load_watch(home, session)
    if watch.asked_about_expiry == snapshot.cache_expires_at:
        return None

    account = account_of(home, snapshot, now)
    rates = summary.accounts.get(account.id, Rates())
    rebuild = rebuild_cost(snapshot, summary, rates)
    after_clear = rebuild_cost(snapshot._replace(context=FRESH_CONTEXT), summary, rates)
    limit = shortest(reading.limit for reading in account.readings_in_force(now).values())
    if limit is None or rates.amount(limit, rebuild) < limit.costly_prompt:
        return None
    sessions.save_watch(
        home, session, "", watch._replace(at=now, asked_about_expiry=snapshot.cache_expires_at)
    )
    points = rates.amount(limit, rebuild)
    saved = max(0, points - rates.amount(limit, after_clear))
    return CostlyRebuild(limit, snapshot.context, points, saved, now + ANSWER_SECONDS)
