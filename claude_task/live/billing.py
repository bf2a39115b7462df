"""Keeps billed spend up to date between stops. It is imported only when a budget is set."""

import os

from claude_task.client.environment import current_job, is_billed_environment
from claude_task.client.protocol.events import Event
from claude_task.model.limits.bills import Charge, budget_readings, charge_id, with_amount, with_charges
from claude_task.model.limits.purse import BILLED, NOBODY, Purse, purse_by_terms
from claude_task.model.limits.readings import Readings
from claude_task.model.limits.rules import is_on_extra_usage
from claude_task.model.session import Snapshot, Watch
from claude_task.model.summary import Summary
from claude_task.store import bills as stored
from claude_task.store.home import Home
from claude_task.store.prices import load_prices
from claude_task.store.sessions import load_watch


def purse_off_plan(snapshot: Snapshot, summary: Summary) -> Purse | None:
    """None for a session that is on a plan, or has yet to show that it is not."""
    if snapshot.sent:
        return None
    by_terms = purse_by_terms(load_prices(summary.prices)[snapshot.model], snapshot.model, credential="")
    if by_terms:
        return by_terms
    if snapshot.purse == BILLED or (snapshot.purse is None and is_billed_environment()):
        return BILLED
    return None


def readings_that_apply(
    home: Home, snapshot: Snapshot, plan: Readings, summary: Summary, now: float
) -> Readings:
    purse = purse_off_plan(snapshot, summary)
    if purse == NOBODY:
        return {}
    if purse == BILLED:
        plan = {}
    # A job waits for the reset, since nothing shows whether extra usage is on.
    if plan and not snapshot.fast and (current_job() or not is_on_extra_usage(plan, now)):
        return plan
    bills = with_charges(stored.load_bills(home, now), stored.all_tabs(home))
    budgets = budget_readings(summary.rules.budgets, bills, stored.all_counters(home), now)
    return summary.rules.that_apply(plan, budgets, snapshot.fast, now)


def note_responses(
    home: Home, event: Event, snapshot: Snapshot, watch: Watch, summary: Summary, now: float
) -> Watch:
    """Put the agent's new responses on its tab, if they are billed."""
    pays_for_all = _pays_for_all(snapshot, summary, now)
    if not pays_for_all and not snapshot.fast:
        return watch._replace(billed_since=None)
    from claude_task.client.tail import responses_after

    since = watch.billed_since
    if since is None:
        since = _billed_from(snapshot, now)
    main_path = event.transcript or snapshot.transcript
    responses, offset = responses_after(main_path, event.session, event.agent, watch.read_bytes)
    prices = load_prices(summary.prices)
    charges = []
    for response in responses:
        price = prices[response.model]
        purse = purse_by_terms(price, response.model, "", response.fast)
        if purse == BILLED or (purse is None and pays_for_all and response.at >= since):
            usd = price.usd(response.tokens, response.context, response.fast)
            charges.append(Charge(charge_id(response.id, response.context), response.at, usd, event.session))
    if charges:
        read_until = stored.load_bills(home, now).read_until
        tab = stored.load_tab(home, event.session, event.agent) + charges
        stored.save_tab(home, event.session, event.agent, [item for item in tab if item.at >= read_until])
    return watch._replace(billed_since=since, read_bytes=offset)


def note_counter(home: Home, seen: Snapshot, known: Snapshot | None, summary: Summary) -> None:
    """Record how far the client's count of the session's dollars has risen, if all of that is billed."""
    prices = load_prices(summary.prices)
    if prices[seen.model] != load_prices({})[seen.model]:  # the client counts at list prices
        return
    if known is None:
        # The first figure may be a resumed or forked session's old cost, unless no transcript is kept.
        transcript = load_watch(home, seen.session).transcript
        if not transcript or os.path.exists(transcript):
            return
        known = seen._replace(usd=0, sent={})
    if seen.sent:
        is_billed = is_on_extra_usage(known.latest(), seen.at)
    else:
        is_billed = not known.sent and purse_off_plan(seen, summary) != NOBODY
    counter = stored.load_counter(home, seen.session)
    before = known.usd
    if counter.usd <= seen.usd:  # the status line and the plugin may both deliver the same rise
        before = max(before, counter.usd)
    if is_billed and seen.usd > before:
        rises = with_amount(counter.rises, seen.at, seen.usd - before)
        stored.save_counter(home, stored.Counter(seen.session, seen.usd, rises))


def _pays_for_all(snapshot: Snapshot, summary: Summary, now: float) -> bool:
    return purse_off_plan(snapshot, summary) == BILLED or is_on_extra_usage(snapshot.latest(), now)


def _billed_from(snapshot: Snapshot, now: float) -> float:
    if snapshot.sent:  # what came before the meter was seen full was the plan's
        return now
    if snapshot.stays:
        return snapshot.stays[-1].since
    return 0
