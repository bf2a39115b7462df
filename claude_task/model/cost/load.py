"""Load: tokens weighted the way the subscription's meter counts them, which is not list price."""

from collections.abc import Iterable
from typing import NamedTuple

from claude_task.model.cost.prices import Price, Tokens

# Users measured Haiku 4.5 = 1, Sonnet 5.5 = 1.5, Opus 5.5 = 2.2 and Fable 5.1 = 10. Dividing by those
# models' input prices lets every other model scale by its list price within the family.
WEIGHT_PER_INPUT_DOLLAR = {"haiku": 1 / 1, "sonnet": 1.5 / 2, "opus": 2.2 / 4, "fable": 10 / 10}
CACHE_WRITE, OUTPUT, CACHE_READ = 1.25, 5, 0.025

Corrections = dict[str, float]  # learned factors on the formula, by family and for "output" and "cache_read"


class Cost(NamedTuple):
    usd: float = 0
    load: float = 0

    def plus(self, other: "Cost") -> "Cost":
        return Cost(self.usd + other.usd, self.load + other.load)

    def minus(self, other: "Cost") -> "Cost":
        return self.plus(other.times(-1))

    def times(self, factor: float) -> "Cost":
        return Cost(self.usd * factor, self.load * factor)


def added(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(sum, zip(*costs, strict=True)))


def load_parts(price: Price, tokens: Tokens) -> dict[str, float]:
    """The published formula, one term for each kind of token."""
    weight = WEIGHT_PER_INPUT_DOLLAR[price.family] * price.input / 1e6
    return {
        "input": weight * (tokens.input + CACHE_WRITE * (tokens.write_5m + tokens.write_1h)),
        "output": weight * OUTPUT * tokens.output,
        "cache_read": weight * CACHE_READ * tokens.cache_read,
    }


def corrected_load(price: Price, tokens: Tokens, corrections: Corrections) -> float:
    parts = load_parts(price, tokens)
    return corrections.get(price.family, 1) * sum(corrections.get(kind, 1) * parts[kind] for kind in parts)
