"""Days, weeks and months by the local calendar, where a day can have 23 or 25 hours."""

from time import localtime, mktime
from typing import NamedTuple

NOON = 12
HALF_A_DAY = 12 * 3600
STEP_SECONDS = 900  # every time zone, and every change of the clocks, is a multiple of this


class Period(NamedTuple):
    start: float
    end: float


def period_around(kind: str, at: float) -> Period:
    """`kind` is "day", "week" or "month". A week begins on Monday."""
    local = localtime(at)
    year, month, day = local.tm_year, local.tm_mon, local.tm_mday
    if kind == "month":
        return Period(_first_moment(year, month, 1), _first_moment(year, month + 1, 1))
    if kind == "week":
        monday = day - local.tm_wday
        return Period(_first_moment(year, month, monday), _first_moment(year, month, monday + 7))
    return Period(_first_moment(year, month, day), _first_moment(year, month, day + 1))


def _first_moment(year: int, month: int, day: int) -> float:
    """Found from noon, since in some places the clocks skip midnight, or strike it twice."""
    noon = mktime((year, month, day, NOON, 0, 0, 0, 0, -1))
    date = localtime(noon).tm_yday
    moment = noon - HALF_A_DAY
    while localtime(moment).tm_yday != date:
        moment += STEP_SECONDS
    while localtime(moment - STEP_SECONDS).tm_yday == date:
        moment -= STEP_SECONDS
    return moment
