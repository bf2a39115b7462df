"""Will the week last? This week's rate, pulled toward the account's usual one. See docs/method.md."""

from math import sqrt
from typing import NamedTuple

from claude_task.model.limits.basis import Basis
from claude_task.model.limits.limit import DAY, FULL, WEEK
from claude_task.model.limits.readings import Level

WEEK_DAYS = WEEK.seconds / DAY
DAILY_SCATTER = 1  # a day's deviation over its mean, as for an exponential: many days are idle, a few heavy
DEVIATIONS_FOR_80_PERCENT = 1.28


class End(NamedTuple):
    """Where the week ends, with an 80% range."""

    expected: float
    low: float
    high: float
    runs_out_at: float | None  # if that is likely, and well before the reset


def forecast_end(level: Level, basis: Basis, now: float, stops_at: float) -> End:
    """For a week that has not ended."""
    days_left = days_until_reset(level, now)
    daily = _daily_rate(level, basis, now)
    to_come = daily * days_left
    spread = DEVIATIONS_FOR_80_PERCENT * DAILY_SCATTER * daily * sqrt(days_left)
    runs_out_at = None
    # A smaller shortfall is made up by a day off, which most weeks have.
    days_to_spare = min(1, days_left / 3)
    if level.used < stops_at < level.used + daily * (days_left - days_to_spare):
        runs_out_at = now + DAY * (stops_at - level.used) / daily
    low = min(FULL, level.used + max(0, to_come - spread))
    middle = min(FULL, level.used + to_come)
    high = min(FULL, level.used + to_come + spread)
    # The meter can neither fall nor pass full, so the range is lopsided. This is Swanson's rule for its mean.
    expected = middle + 0.3 * (high - middle) - 0.3 * (middle - low)
    return End(expected=expected, low=low, high=high, runs_out_at=runs_out_at)


def days_until_reset(level: Level, now: float) -> float:
    return min(WEEK_DAYS, (level.resets_at - now) / DAY)


def _daily_rate(level: Level, basis: Basis, now: float) -> float:
    """Over the days so far and one usual week, since a few days say little about the next."""
    since = level.resets_at - WEEK.seconds
    spent = level.used
    if basis.dropped_at > since:  # the plan may have changed, so earlier points are of another size
        since = basis.dropped_at
        spent = max(0, level.used - basis.dropped_to)
    days = max(1, (now - since) / DAY)  # a day's work comes in a few hours, and the night follows
    return (spent + basis.usual) / (days + WEEK_DAYS)
