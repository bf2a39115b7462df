"""Brings the bills up to date with every transcript, and says what each period has spent."""

from contextlib import suppress

from claude_task.books.library import Library
from claude_task.books.purses import Purses
from claude_task.model.cost.responses import Response
from claude_task.model.cost.tariff import Tariff
from claude_task.model.limits import bills as model
from claude_task.model.limits.calendar import period_around
from claude_task.model.limits.purse import BILLED
from claude_task.model.limits.readings import Readings
from claude_task.store import bills as stored
from claude_task.store.home import Home
from claude_task.store.prices import load_prices


def read_bills(
    home: Home,
    library: Library,
    purses: Purses,
    prices: model.Overrides,
    now: float,
    unsaved: model.Counter | None = None,
) -> Readings:
    """`unsaved` is a counter that could not be written."""
    bills = known = stored.load_bills(home)
    if bills.prices not in (None, prices) or model.has_clock_gone_back(bills, now):
        billed = _billed_since(model.earliest_start(now), library, purses)
        before = _charges(billed, prices if bills.prices is None else bills.prices)
        bills = model.recounted(bills, before, _charges(billed, prices), now)
    else:
        billed = _billed_since(max(bills.read_until, model.earliest_start(now)), library, purses)
        bills = model.with_charges(bills, _charges(billed, prices) + stored.all_tabs(home))
    bills = bills._replace(prices=prices)
    counters = [*stored.all_counters(home), *filter(None, [unsaved])]
    counted = stored.rises_of(counters, bills)
    bills = model.brought_up_to(bills, counted, library.listing.complete_until)
    if bills != known:
        with suppress(OSError):  # they are worked out again next time
            stored.save_bills(home, bills)
            stored.clear_away(home, bills, now)
    return model.budget_readings(bills, counted, now)


def billed_today(library: Library, purses: Purses, tariff: Tariff, now: float) -> float:
    """By the transcripts alone, for when no budget is set and so no bills are kept."""
    start = library.within_reach(period_around("day", now).start)
    return tariff.total(_billed_since(start, library, purses)).usd


def _billed_since(start: float, library: Library, purses: Purses) -> list[Response]:
    return purses.split(library.since(start)).get(BILLED, [])


def _charges(responses: list[Response], prices: model.Overrides) -> list[model.Charge]:
    tariff = Tariff(load_prices(prices))
    charges = []
    for response in responses:
        charge_id = model.charge_id(response.id, response.context)
        charges.append(model.Charge(charge_id, response.at, tariff.batch([response]).usd, response.session))
    return charges
