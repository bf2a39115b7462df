"""Billed spend on the light path. It is imported only when a budget is set."""

from claude_task.client.environment import current_job, is_billed_environment
from claude_task.model.limits.bills import budget_readings, with_amount, with_charges
from claude_task.model.limits.purse import BILLED, NOBODY, Purse, purse_by_terms
from claude_task.model.limits.readings import Readings
from claude_task.model.limits.rules import is_on_extra_usage
from claude_task.model.session import Snapshot
from claude_task.model.summary import Summary
from claude_task.store import bills as stored
from claude_task.store.home import Home
from claude_task.store.prices import load_prices


def readings_that_apply(
    home: Home, snapshot: Snapshot, plan: Readings, summary: Summary, now: float, recounts: bool = False
) -> Readings:
    """`plan` is the session's account's. Without `recounts`, the budgets are as they were last counted."""
    purse = _purse_off_plan(snapshot, summary)
    is_fast = snapshot.fast
    if recounts:
        from claude_task.books.budgets import recount

        budgets, shown_purse, is_fast = recount(home, snapshot.session, summary, now)
        purse = shown_purse or purse
    else:
        bills = with_charges(stored.load_bills(home, now), stored.all_tabs(home))
        budgets = budget_readings(summary.rules.budgets, bills, stored.all_counters(home), now)
    if purse == NOBODY:
        return {}
    if purse == BILLED:
        plan = {}
    if plan and current_job() and not is_fast:  # it waits for the reset: nothing shows if extra usage is on
        return plan
    return summary.rules.that_apply(plan, budgets, is_fast, now)


def note_counter(home: Home, seen: Snapshot, known: Snapshot | None, summary: Summary) -> None:
    """Record how far the client's count of the session's dollars has risen, if all of that is billed."""
    if known is None:  # the first figure may be a resumed or forked session's old cost
        return
    if load_prices(summary.prices)[seen.model] != load_prices({})[seen.model]:  # it counts at list prices
        return
    if seen.sent:
        is_billed = is_on_extra_usage(known.latest(), seen.at)
    else:
        is_billed = not known.sent and _purse_off_plan(seen, summary) != NOBODY
    counter = stored.load_counter(home, seen.session)
    before = known.usd
    if counter.usd <= seen.usd:  # the status line and the plugin may both deliver the same rise
        before = max(before, counter.usd)
    if is_billed and seen.usd > before:
        rises = with_amount(counter.rises, seen.at, seen.usd - before)
        stored.save_counter(home, stored.Counter(seen.session, seen.usd, rises))


def _purse_off_plan(snapshot: Snapshot, summary: Summary) -> Purse | None:
    """None for a session that is on a plan, or has yet to show that it is not."""
    if snapshot.sent:
        return None
    by_terms = purse_by_terms(load_prices(summary.prices)[snapshot.model], snapshot.model, credential="")
    if by_terms:
        return by_terms
    if snapshot.purse == BILLED or (snapshot.purse is None and is_billed_environment()):
        return BILLED
    return None
