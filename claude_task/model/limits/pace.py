"""How the week stands against an even pace, and what a day may take."""

from typing import NamedTuple

from claude_task.model.limits.basis import Basis
from claude_task.model.limits.limit import FULL
from claude_task.model.limits.readings import Level
from claude_task.model.limits.week_end import WEEK_DAYS, End, days_until_reset, forecast_end

EXPIRING_DAYS = 2  # soon enough to be sure, and early enough to plan work
WORTH_NAMING = 20  # unused points: more than a day's even share


class Pace(NamedTuple):
    resets_at: float
    even: float
    per_day: float
    today: float
    end: End
    expiring: float | None  # the points that are about to go unused


def find_pace(level: Level, basis: Basis, today: float, now: float, stops_at: float = FULL) -> Pace:
    """`stops_at` is where a reserve begins. The week has run out when it gets there."""
    days_left = days_until_reset(level, now)
    end = forecast_end(level, basis, now, stops_at)
    expiring = None
    if days_left <= EXPIRING_DAYS and stops_at - end.expected >= WORTH_NAMING:
        expiring = stops_at - end.expected
    return Pace(
        resets_at=level.resets_at,
        even=stops_at * (1 - days_left / WEEK_DAYS),
        per_day=max(0, stops_at - level.used) / max(1, days_left),  # never more than all that is left
        today=today,
        end=end,
        expiring=expiring,
    )
