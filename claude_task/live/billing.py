"""Billed spend on the light path. It is imported only when the config names a budget."""

import os
from typing import NamedTuple

from claude_task.client.environment import current_job
from claude_task.model.cost.names import is_cloud_id, is_model
from claude_task.model.limits.bills import (
    Bills,
    Counter,
    budget_readings,
    risen_since,
    with_charges,
)
from claude_task.model.limits.limit import LONGEST_STREAM_SECONDS
from claude_task.model.limits.purse import BILLED, NOBODY, Purse, Stay
from claude_task.model.limits.readings import Readings
from claude_task.model.limits.rules import is_full
from claude_task.model.session import Snapshot
from claude_task.model.summary import Summary
from claude_task.store import bills as stored
from claude_task.store.home import Home
from claude_task.store.sessions import load_snapshot, load_watch
lazy from claude_task.books.budgets import read_bills
lazy from claude_task.books.library import Library
lazy from claude_task.books.purses import Purses
lazy from claude_task.client.settings.session import SessionSettings
lazy from claude_task.live.capture import is_extra_usage
lazy from claude_task.model.limits.credits import purse_by_terms
lazy from claude_task.store.prices import load_prices


class Count(NamedTuple):
    snapshot: Snapshot  # on the purse that the session has shown
    spent: Readings  # by period
    on_credits: bool


def as_last_counted(home: Home, snapshot: Snapshot, summary: Summary, now: float) -> Count:
    spent = _spent(home, stored.load_bills(home), stored.all_counters(home), now)
    return Count(snapshot, spent, snapshot.fast)


def _spent(home: Home, bills: Bills, counters: list[Counter], now: float) -> Readings:
    bills = with_charges(bills, stored.all_tabs(home))
    return budget_readings(bills, stored.rises_of(counters, bills), now)


def at_the_checkpoint(home: Home, snapshot: Snapshot, summary: Summary, now: float) -> Count:
    """The counter has just come, so the transcripts are read only where they could change the outcome."""
    bills = stored.load_bills(home)
    is_recent = LONGEST_STREAM_SECONDS <= now - bills.read_until < 2 * LONGEST_STREAM_SECONDS
    is_usual = not (summary.prices or bills.prices or summary.has_unread_budget or current_job())
    if not is_recent or not is_usual or snapshot != load_snapshot(home, snapshot.session):
        return recount(home, snapshot, summary, now)
    counters = stored.all_counters(home)
    count = Count(snapshot, _spent(home, bills, counters, now), on_credits=False)
    if (
        snapshot.sent
        and snapshot.keeps_a_long_cache
        and not snapshot.fast
        and not is_full(snapshot.latest(), now)
    ):
        return count  # none of its work is billed
    # Rises that are not matched with the transcripts yet may be hidden behind them, so they count again.
    unmatched = risen_since(counters, bills.read_until)
    room = min(summary.rules.settings[name].size - count.spent[name].used for name in summary.rules.budgets)
    if snapshot.purse == BILLED and 0 < unmatched < room:
        return count
    return recount(home, snapshot, summary, now)


def recount(home: Home, snapshot: Snapshot, summary: Summary, now: float) -> Count:
    """With the transcripts, which takes a library. `snapshot` may be newer than could be saved."""
    library = Library(home, now)
    purses = Purses(home, library, load_prices(summary.prices), now)
    saved = load_snapshot(home, snapshot.session) or Snapshot(snapshot.session, now)
    unsaved = _risen_counter(home, snapshot, saved, summary)
    spent = read_bills(home, library, purses, summary.prices, now, unsaved)
    shown = purses.as_shown(snapshot.session)
    if shown is not None:
        snapshot = snapshot._replace(stays=[Stay(0, shown)])
    return Count(snapshot, spent, purses.is_on_credits(snapshot.session))


def readings_that_apply(count: Count, plan: Readings, summary: Summary, now: float) -> Readings:
    """`plan` is the session's account's."""
    purse = _purse_off_plan(count.snapshot, summary)
    if purse == NOBODY:
        return {}
    if purse == BILLED:
        plan = {}
    if plan and current_job() and not count.on_credits:  # a job spends no extra usage
        return plan
    budgets = {name: count.spent[name] for name in summary.rules.budgets}
    return summary.rules.that_apply(plan, budgets, count.on_credits, now)


def note_counter(home: Home, seen: Snapshot, known: Snapshot | None, summary: Summary) -> None:
    """The first figure is not counted, since it may be a resumed or forked session's old cost."""
    if known and (counter := _risen_counter(home, seen, known, summary)):
        stored.save_counter(home, counter)


def _risen_counter(home: Home, seen: Snapshot, known: Snapshot, summary: Summary) -> Counter | None:
    """None unless the client's count of the session's dollars has risen, and all of that is billed."""
    if seen.sent:
        is_billed = is_extra_usage(home, seen, known) or _is_fast_and_unwritten(home, seen)
    else:
        is_billed = not known.sent and _purse_off_plan(seen, summary) != NOBODY
    if not is_billed or seen.usd <= known.usd:
        return None
    model = seen.model or load_watch(home, seen.session).model
    at = max(seen.at, known.at)  # with the response that it reports, if the clock has gone back since
    return stored.load_counter(home, seen.session)._replace(model=model).risen(known.usd, seen.usd, at)


def _is_fast_and_unwritten(home: Home, seen: Snapshot) -> bool:
    """With no transcript, only the counter can show what fast mode has cost."""
    transcript = seen.transcript or load_watch(home, seen.session).transcript
    if not transcript or os.path.exists(transcript):
        return False
    if seen.model_name:
        return seen.fast
    return SessionSettings(home.claude, os.getcwd()).setting("fastMode").value is True


def _purse_off_plan(snapshot: Snapshot, summary: Summary) -> Purse | None:
    """None for a session that is on a plan, or has yet to show that it is not."""
    if snapshot.sent:
        return None
    if is_cloud_id(snapshot.model):
        return BILLED
    if snapshot.model and not is_model(snapshot.model.lower()):
        return purse_by_terms(load_prices(summary.prices)[snapshot.model], snapshot.model, credential="")
    return snapshot.purse if snapshot.purse in (BILLED, NOBODY) else None
