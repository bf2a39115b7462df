"""What work costs: dollars, and load on the plan's meter."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:  # the light path has no time to make a class that only annotates

    class Priced(Protocol):
        @property
        def usd(self) -> float: ...
        @property
        def load(self) -> float: ...


# Learned factors on the formula, by family and for "output" and "cache_read".
type Corrections = dict[str, float]


class Cost(NamedTuple):
    """The two measures of any work. Each limit counts one of them."""

    usd: float = 0
    load: float = 0

    def plus(self, other: Cost) -> Cost:
        return Cost(self.usd + other.usd, self.load + other.load)

    def minus(self, other: Cost) -> Cost:
        return Cost(self.usd - other.usd, self.load - other.load)

    def times(self, factor: float) -> Cost:
        return Cost(self.usd * factor, self.load * factor)

    def share_of(self, whole: Cost) -> float:
        """By load, or by dollars for work that has none."""
        if whole.load:
            return self.load / whole.load
        return self.usd / whole.usd

    def at_most(self, other: Cost) -> Cost:
        return Cost(min(self.usd, other.usd), min(self.load, other.load))

    def at_least(self, other: Cost) -> Cost:
        return Cost(max(self.usd, other.usd), max(self.load, other.load))


def added(costs: Iterable[Priced]) -> Cost:
    usd = 0.0
    load = 0.0
    for cost in costs:
        usd += cost.usd
        load += cost.load
    return Cost(usd, load)
