"""A limit: the one idea behind the verdict, the gate, the warnings and the views.

To add a window that Claude Code reports, add it to `WINDOWS`. Nothing else names a window.
"""

from typing import Literal, NamedTuple

from claude_task.model.cost.load import Cost

HOUR = 3600
DAY = 24 * HOUR
WRONG_CLOCK_SECONDS = HOUR  # a stored time this far ahead was written while the clock was wrong
FULL = 100  # points; the vendor stops work here


class Limit(NamedTuple):
    name: str  # as in Claude Code's payloads and our JSON
    label: str  # as people read it
    seconds: float  # its period
    unit: Literal["points", "dollars"] = "points"
    confirm_at: float = 85
    refuse_at: float = FULL
    decimals: int = 1  # that are worth showing
    largest_turn: float = 1  # what one large turn can take at any time
    steepest_per_usd: float = 25  # a steeper rise is most likely use on another device

    def with_reserve(self, points: float) -> "Limit":
        """With `points` to be left unspent."""
        return self._replace(confirm_at=self.confirm_at - points, refuse_at=self.refuse_at - points)

    def spend(self, cost: Cost) -> float:
        """The side of a cost that counts against this limit."""
        if self.unit == "dollars":
            return cost.usd
        return cost.load


# The steepest rates are over twice those of the smallest plan.
FIVE_HOURS = Limit("five_hour", "5h", 5 * HOUR, decimals=0, largest_turn=2, steepest_per_usd=25)
WEEK = Limit("seven_day", "7d", 7 * DAY, decimals=1, largest_turn=1, steepest_per_usd=5)

WINDOWS = {window.name: window for window in (FIVE_HOURS, WEEK)}
