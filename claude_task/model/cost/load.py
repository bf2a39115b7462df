"""Load: tokens weighted the way the subscription's meter counts them, which is not list price."""

from collections.abc import Iterable
from typing import NamedTuple

from claude_task.model.cost.prices import Price, Tokens

# Users measured Haiku 4.5 = 1, Sonnet 5.5 = 1.5, Opus 5.5 = 2.2 and Fable 5.1 = 10. Dividing by those
# models' input prices lets every other model scale by its list price within the family.
WEIGHT_PER_INPUT_DOLLAR = {"haiku": 1 / 1, "sonnet": 1.5 / 2, "opus": 2.2 / 4, "fable": 10 / 10}
# From the same measurements, against one input token.
CACHE_WRITE = 1.25
OUTPUT = 5
CACHE_READ = 0.025

Corrections = dict[str, float]  # learned factors on the formula, by family and for "output" and "cache_read"


class Cost(NamedTuple):
    """The two measures of any work. Each limit counts one of them."""

    usd: float = 0
    load: float = 0

    def plus(self, other: "Cost") -> "Cost":
        return Cost(self.usd + other.usd, self.load + other.load)

    def minus(self, other: "Cost") -> "Cost":
        return Cost(self.usd - other.usd, self.load - other.load)

    def times(self, factor: float) -> "Cost":
        return Cost(self.usd * factor, self.load * factor)

    def share_of(self, whole: "Cost") -> float:
        """By load, or by dollars for work that has none."""
        if whole.load:
            return self.load / whole.load
        return self.usd / whole.usd

    def at_most(self, other: "Cost") -> "Cost":
        return Cost(min(self.usd, other.usd), min(self.load, other.load))

    def at_least(self, other: "Cost") -> "Cost":
        return Cost(max(self.usd, other.usd), max(self.load, other.load))


def added(costs: Iterable[Cost]) -> Cost:
    usd = 0.0
    load = 0.0
    for cost in costs:
        usd += cost.usd
        load += cost.load
    return Cost(usd, load)


def cost_of(
    price: Price, tokens: Tokens, corrections: Corrections, context: float = 0, fast: bool = False
) -> Cost:
    usd = price.usd(tokens, context, fast)
    if fast:  # it spends credits, not the plan
        return Cost(usd, 0)
    load = 0.0
    for kind, part in load_parts(price, tokens).items():
        load += corrections.get(kind, 1) * part
    return Cost(usd, corrections.get(price.family, 1) * load)


def load_parts(price: Price, tokens: Tokens) -> dict[str, float]:
    """The published formula, one term for each kind of token."""
    weight = WEIGHT_PER_INPUT_DOLLAR[price.family] * price.metered_input / 1e6
    return {
        "input": weight * (tokens.input + CACHE_WRITE * (tokens.write_5m + tokens.write_1h)),
        "output": weight * OUTPUT * tokens.output,
        "cache_read": weight * CACHE_READ * tokens.cache_read,
    }
