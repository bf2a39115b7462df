"""What responses cost."""

from collections.abc import Iterable

from msgspec import Struct

from claude_task.model.cost.cost import Corrections, Cost, added
from claude_task.model.cost.load import cost_of
from claude_task.model.cost.prices import LONG_PROMPT, PriceList, Tokens
from claude_task.model.cost.responses import Response, same_terms, total_tokens
from claude_task.model.days import Row

WEB_SEARCH_USD = 0.01
US_ONLY_FACTOR = 1.1
ONE_OF_EACH = [Tokens(**{field: 1}) for field in Tokens._fields]


class PerToken(Struct, frozen=True):
    """Dollars or load, for one token of each kind."""

    input: float
    write_5m: float
    write_1h: float
    cache_read: float
    output: float

    def of(self, tokens: Tokens | Row) -> float:
        return (
            self.input * tokens.input
            + self.write_5m * tokens.write_5m
            + self.write_1h * tokens.write_1h
            + self.cache_read * tokens.cache_read
            + self.output * tokens.output
        )


class UnitCosts(Struct, frozen=True):
    usd: PerToken
    load: PerToken


class Tariff(Struct, frozen=True):
    """Turns tokens into dollars and load."""

    prices: PriceList
    corrections: Corrections = {}
    scale: float = 1  # on load. A report's turns it into points of a week.
    others: dict[str | None, Tariff] = {}  # by purse
    _rates: dict[tuple[object, ...], UnitCosts] = {}

    def cost(self, model: str, tokens: Tokens, context: float = 0, fast: bool = False) -> Cost:
        return cost_of(self.prices[model], tokens, self.corrections, context, fast)

    def rates(self, like: Response) -> UnitCosts:
        """On the terms that applied to that response. A report asks for the same few thousands of times."""
        terms = like.model, like.context > LONG_PROMPT, like.fast, like.us_only, like.purse
        if terms not in self._rates:
            tariff = self.others.get(like.purse, self)
            costs = [tariff.cost(like.model, token, like.context, like.fast) for token in ONE_OF_EACH]
            factor = US_ONLY_FACTOR if like.us_only else 1
            usd = PerToken(*[factor * cost.usd for cost in costs])
            load = PerToken(*[tariff.scale * cost.load for cost in costs])
            self._rates[terms] = UnitCosts(usd, load)
        return self._rates[terms]

    def charge(self, like: Response, tokens: Tokens) -> Cost:
        rates = self.rates(like)
        return Cost(rates.usd.of(tokens), rates.load.of(tokens))

    def batch(self, responses: list[Response]) -> Cost:
        """The cost of one batch from `same_terms`."""
        return self.charge(responses[0], total_tokens(responses)).plus(search_fees(responses))

    def total(self, responses: Iterable[Response]) -> Cost:
        return added(self.batch(batch) for batch in same_terms(responses))


def search_fees(responses: list[Response]) -> Cost:
    searches = 0
    for response in responses:
        searches += response.searches
    return Cost(usd=WEB_SEARCH_USD * searches)
