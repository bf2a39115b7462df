"""Brings the bills up to date with every transcript, and says where each budget stands."""

from contextlib import suppress

from claude_task.books.library import Library
from claude_task.books.purses import Purses
from claude_task.model.cost.tariff import Tariff
from claude_task.model.limits import bills as model
from claude_task.model.limits.calendar import period_around
from claude_task.model.limits.purse import BILLED, Purse
from claude_task.model.limits.readings import Readings
from claude_task.model.summary import Summary
from claude_task.store import bills as stored
from claude_task.store.home import Home
from claude_task.store.prices import load_prices


def read_budgets(
    home: Home, names: list[str], library: Library, purses: Purses, tariff: Tariff, now: float
) -> Readings:
    if not names:
        return {}
    known = stored.load_bills(home, now)
    counted = stored.all_counters(home)
    since = max(known.read_until, model.earliest_start(now))
    charges = []
    for response in purses.split(library.since(since)).get(BILLED, []):
        charge_id = model.charge_id(response.id, response.context)
        charges.append(model.Charge(charge_id, response.at, tariff.batch([response]).usd, response.session))
    bills = model.with_charges(known, charges + stored.all_tabs(home))
    bills = model.brought_up_to(bills, counted, library.listing.complete_until)
    if bills != known:
        with suppress(OSError):  # they are worked out again next time
            stored.save_bills(home, bills)
            stored.clear_away(home, bills, now)
    return model.budget_readings(names, bills, counted, now)


def billed_today(library: Library, purses: Purses, tariff: Tariff, now: float) -> float:
    """By the transcripts alone, since bills are kept only for a budget."""
    today = library.since(library.within_reach(period_around("day", now).start))
    return tariff.total(purses.split(today).get(BILLED, [])).usd


def recount(home: Home, session: str, summary: Summary, now: float) -> tuple[Readings, Purse | None, bool]:
    """For the checkpoint: the budgets, the session's purse once it has shown it, and whether it is fast."""
    library = Library(home, now)
    prices = load_prices(summary.prices)
    purses = Purses(home, library, prices, now)
    budgets = read_budgets(home, summary.rules.budgets, library, purses, Tariff(prices), now)
    return budgets, purses.as_shown(session), purses.is_fast(session)
