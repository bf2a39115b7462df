"""A limit: the one idea behind the verdict, the gate, the warnings and the views.

To add a window that Claude Code reports, add it to `WINDOWS`. For thresholds of its own in config.toml,
it also needs a table in `store/config_schema.py`.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple

lazy from claude_task.model.cost.cost import Cost

HOUR = 3600
DAY = 24 * HOUR
WRONG_CLOCK_SECONDS = HOUR  # a stored time this far ahead was written while the clock was wrong
LONGEST_STREAM_SECONDS = 900  # a response's rows reach the disk only when its stream ends
FULL = 100  # points; the vendor stops work here


class Limit(NamedTuple):
    name: str  # as in Claude Code's payloads, config.toml and our JSON
    label: str  # as people read it
    seconds: float  # its period
    unit: Literal["points", "dollars"] = "points"
    # These five are in its unit.
    size: float = FULL
    reserve: float = 0  # to be left unspent; below zero when the user has let work go past a budget
    confirm_at: float = 85
    refuse_at: float = FULL
    margin: float = 5  # what a yes gives beyond the figure that was shown
    decimals: int = 1  # that are worth showing
    largest_turn: float = 1  # in hundredths of its size: what one large turn can take at any time
    steepest_per_usd: float = 25  # a steeper rise is most likely use on another device
    costly_prompt: float = 10  # in recorded work, 1.6% of prompts took this much, and 5% of all load
    soon_seconds: float = 0  # so near its reset, what is left would only go to waste

    @property
    def is_budget(self) -> bool:
        return self.unit == "dollars"

    @property
    def stops_at(self) -> float:
        return self.size - self.reserve

    @property
    def is_ours(self) -> bool:
        """Whether it is for us to stop work at it. The vendor enforces only the whole of a plan."""
        return self.is_budget or self.reserve > 0

    @property
    def hundredth(self) -> float:
        """A point, or as large a part of a budget."""
        return self.size / 100

    def with_reserve(self, amount: float) -> Limit:
        """With `amount` more to be left unspent."""
        return self._replace(
            reserve=self.reserve + amount,
            confirm_at=max(0, self.confirm_at - amount),
            refuse_at=max(0, self.refuse_at - amount),
        )

    def spend(self, cost: Cost) -> float:
        """The side of a cost that counts against this limit."""
        if self.is_budget:
            return cost.usd
        return cost.load


# The steepest rates are over twice those of the smallest plan.
FIVE_HOURS = Limit("five_hour", "5h", 5 * HOUR, decimals=0, largest_turn=2, soon_seconds=600)
WEEK = Limit("seven_day", "7d", 7 * DAY, steepest_per_usd=5, costly_prompt=1.2, soon_seconds=6 * HOUR)

WINDOWS = {window.name: window for window in (FIVE_HOURS, WEEK)}

# Each is named for its period in the calendar, and gets its size from config.toml.
BUDGETS = {
    "day": Limit("day", "day budget", DAY, "dollars"),
    "week": Limit("week", "week budget", 7 * DAY, "dollars"),
    "month": Limit("month", "month budget", 30 * DAY, "dollars"),
}


def limit_named(name: str) -> Limit:
    """As it is before the user's settings."""
    if name in BUDGETS:
        return BUDGETS[name]
    return WINDOWS[name]


def shortest(limits: Iterable[Limit]) -> Limit | None:
    """Of a plan's windows. Some plans have only a weekly one."""
    windows = [limit for limit in limits if not limit.is_budget]
    return min(windows, key=lambda window: window.seconds, default=None)
