"""Where the allowance went."""

from collections import defaultdict

from msgspec import Struct

from claude_task.model.cost.cost import Cost, added
from claude_task.model.cost.tariff import WEB_SEARCH_USD, Tariff
from claude_task.model.days import Day, Row, Terms

KINDS = {  # each field of `Tokens`, as the report names it
    "input": "input",
    "write_5m": "cache_write",
    "write_1h": "cache_write",
    "cache_read": "cache_read",
    "output": "output",
}


class Item(Struct, frozen=True, gc=False):
    """A kept row, priced."""

    project: str
    model: str
    usd: float
    load: float


class Breakdown(Struct, frozen=True):
    responses: int
    tokens: dict[str, int]  # by kind
    total: Cost
    extra_usage_usd: float
    by: dict[str, dict[str, Cost]]  # the rows of "project", "model", "day", "role", "kind" and "purse"
    items_by_day: dict[str, list[Item]]


class _Tally:
    """The rows on one set of terms, and their rates. Years of days have many rows and few terms."""

    def __init__(self, terms: Terms, tariff: Tariff) -> None:
        self.whole = Row(terms)
        self.model = tariff.prices[terms.model].model
        self.rates = tariff.rates(terms.like)

    def priced(self, row: Row) -> Item:
        usd = self.rates.usd.of(row) + WEB_SEARCH_USD * row.searches
        return Item(row.terms.project, self.model, usd, self.rates.load.of(row))


def break_down(days: list[Day], tariff: Tariff) -> Breakdown:
    by_terms: dict[Terms, _Tally] = {}
    items: dict[str, list[Item]] = {}
    for day in days:
        of_day = items.setdefault(day.date, [])  # after a change of time zone, two can share a date
        for row in day.rows:
            tally = by_terms.get(row.terms)
            if tally is None:
                tally = by_terms[row.terms] = _Tally(row.terms, tariff)
            tally.whole.add(row, row.responses)
            of_day.append(tally.priced(row))

    groups: dict[str, dict[str, list[Item]]] = defaultdict(lambda: defaultdict(list), day=items)
    extra_usage = []
    for terms, tally in by_terms.items():
        whole = tally.priced(tally.whole)
        groups["project"][terms.project].append(whole)
        groups["model"][tally.model].append(whole)
        groups["role"]["subagents" if terms.by_agent else "main"].append(whole)
        groups["purse"][terms.purse].append(whole)
        if terms.is_extra_usage:
            extra_usage.append(whole)

    tallies = list(by_terms.values())
    by = {"kind": _costs_by_kind(tallies)}
    for dimension in ("project", "model", "day", "role", "purse"):
        by[dimension] = {name: added(groups[dimension][name]) for name in sorted(groups[dimension])}
    tokens = dict.fromkeys(KINDS.values(), 0)
    for field, kind in KINDS.items():
        tokens[kind] += sum(getattr(tally.whole, field) for tally in tallies)
    return Breakdown(
        responses=sum(tally.whole.responses for tally in tallies),
        tokens=tokens,
        total=added(by["purse"].values()),
        extra_usage_usd=added(extra_usage).usd,
        by=by,
        items_by_day=items,
    )


def _costs_by_kind(tallies: list[_Tally]) -> dict[str, Cost]:
    usd: dict[str, float] = defaultdict(float)
    load: dict[str, float] = defaultdict(float)
    for tally in tallies:
        for field, kind in KINDS.items():
            count = getattr(tally.whole, field)
            usd[kind] += count * getattr(tally.rates.usd, field)
            load[kind] += count * getattr(tally.rates.load, field)
        if tally.whole.searches:
            usd["web_search"] += WEB_SEARCH_USD * tally.whole.searches
    return {kind: Cost(usd[kind], load[kind]) for kind in sorted(usd)}
