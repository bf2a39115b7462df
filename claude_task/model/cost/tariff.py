"""What responses cost."""

from collections.abc import Iterable

from msgspec import Struct

from claude_task.model.cost.load import Corrections, Cost, added, corrected_load
from claude_task.model.cost.prices import PriceList, Tokens
from claude_task.model.cost.responses import Response, same_terms, total_tokens

WEB_SEARCH_USD = 0.01
US_ONLY_FACTOR = 1.1


class Tariff(Struct, frozen=True):
    """Turns tokens into dollars and load."""

    prices: PriceList
    corrections: Corrections = {}

    def cost(self, model: str, tokens: Tokens, context: float = 0, fast: bool = False) -> Cost:
        price = self.prices[model]
        # Fast mode spends credits, not the plan.
        return Cost(
            price.usd(tokens, context, fast), 0 if fast else corrected_load(price, tokens, self.corrections)
        )

    def charge(self, like: Response, tokens: Tokens) -> Cost:
        """The cost of `tokens` on the terms that applied to the response `like`."""
        usd, load = self.cost(like.model, tokens, like.context, like.fast)
        return Cost(usd * (US_ONLY_FACTOR if like.us_only else 1), load)

    def batch(self, responses: list[Response]) -> Cost:
        """The cost of one batch from `same_terms`."""
        return self.charge(responses[0], total_tokens(responses)).plus(search_fees(responses))

    def total(self, responses: Iterable[Response]) -> Cost:
        return added(map(self.batch, same_terms(responses)))


def search_fees(responses: list[Response]) -> Cost:
    return Cost(usd=WEB_SEARCH_USD * sum([response.searches for response in responses]))
