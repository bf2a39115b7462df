"""Where the allowance went."""

from collections import defaultdict
from operator import mul

from msgspec import Struct

from claude_task.model.cost.load import Cost, added
from claude_task.model.cost.tariff import WEB_SEARCH_USD, Tariff, UnitCosts
from claude_task.model.days import Day, Row, Terms

KINDS = {"input": (0,), "cache_write": (1, 2), "cache_read": (3,), "output": (4,)}  # their places in `Tokens`


class Breakdown(Struct, frozen=True):
    responses: int
    tokens: dict[str, int]  # by kind
    total: Cost
    extra_usage_usd: float
    by: dict[str, dict[str, Cost]]  # the rows of "project", "model", "day", "role", "kind" and "purse"


class Pricer:
    """Years of days have many rows and few terms, so each one's rates are worked out once."""

    def __init__(self, tariff: Tariff) -> None:
        self.tariff = tariff
        self._rates: dict[Terms, UnitCosts] = {}

    def rates(self, terms: Terms) -> UnitCosts:
        if terms not in self._rates:
            self._rates[terms] = self.tariff.rates(terms.like)
        return self._rates[terms]

    def cost(self, rows: list[Row]) -> Cost:
        usd = load = 0.0
        for row in rows:
            usd_rates, load_rates = self.rates(row.terms)
            tokens = row.input, row.write_5m, row.write_1h, row.cache_read, row.output
            usd += sum(map(mul, usd_rates, tokens)) + WEB_SEARCH_USD * row.searches
            load += sum(map(mul, load_rates, tokens))
        return Cost(usd, load)

    def model(self, terms: Terms) -> str:
        return self.tariff.prices[terms.model].model


def break_down(days: list[Day], pricer: Pricer) -> Breakdown:
    costs: dict[str, dict[str, list[Cost]]] = defaultdict(lambda: defaultdict(list))
    wholes: dict[Terms, Row] = {}
    for day in days:
        costs["day"][day.date].append(pricer.cost(day.rows))
        for row in day.rows:
            (wholes.get(row.terms) or wholes.setdefault(row.terms, Row(row.terms))).add(row, row.responses)

    tokens = dict.fromkeys(KINDS, 0)
    for terms, whole in wholes.items():
        cost = pricer.cost([whole])
        costs["project"][terms.project].append(cost)
        costs["model"][pricer.model(terms)].append(cost)
        costs["role"]["subagents" if terms.by_agent else "main"].append(cost)
        costs["purse"][terms.purse].append(cost)
        usd_rates, load_rates = pricer.rates(terms)
        for kind, places in KINDS.items():
            for place in places:
                tokens[kind] += int(whole.tokens[place])
                costs["kind"][kind].append(
                    Cost(usd_rates[place], load_rates[place]).times(whole.tokens[place])
                )
        if whole.searches:
            costs["kind"]["web_search"].append(Cost(usd=WEB_SEARCH_USD * whole.searches))

    by = {}
    for dimension in ("project", "model", "day", "role", "kind", "purse"):
        by[dimension] = {name: added(parts) for name, parts in sorted(costs[dimension].items())}
    return Breakdown(
        responses=sum(whole.responses for whole in wholes.values()),
        tokens=tokens,
        total=added(by["purse"].values()),
        extra_usage_usd=pricer.cost([whole for terms, whole in wholes.items() if terms.is_extra_usage]).usd,
        by=by,
    )
