"""What responses cost."""

from collections.abc import Iterable

from msgspec import Struct

from claude_task.model.cost.load import Corrections, Cost, added, cost_of
from claude_task.model.cost.prices import PriceList, Tokens
from claude_task.model.cost.responses import Response, same_terms, total_tokens

WEB_SEARCH_USD = 0.01
US_ONLY_FACTOR = 1.1


class Tariff(Struct, frozen=True):
    """Turns tokens into dollars and load."""

    prices: PriceList
    corrections: Corrections = {}
    scale: float = 1  # on load. A report's turns it into points of a week.
    others: dict[str | None, "Tariff"] = {}  # by purse

    def cost(self, model: str, tokens: Tokens, context: float = 0, fast: bool = False) -> Cost:
        return cost_of(self.prices[model], tokens, self.corrections, context, fast)

    def charge(self, like: Response, tokens: Tokens) -> Cost:
        """The cost of `tokens` on the terms that applied to the response `like`."""
        tariff = self.others.get(like.purse, self)
        usd, load = tariff.cost(like.model, tokens, like.context, like.fast)
        if like.us_only:
            usd *= US_ONLY_FACTOR
        return Cost(usd, tariff.scale * load)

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
