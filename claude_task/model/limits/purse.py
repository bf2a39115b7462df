"""Whose money a response spends: an account's plan, a bill, or nobody's that we watch."""

from typing import NamedTuple

from claude_task.model.limits.limit import FULL
from claude_task.model.limits.readings import Reading, Readings

type Purse = str  # an account's id, or one of these two
BILLED = "billed"
NOBODY = "nobody"


class Stay(NamedTuple):
    """A stretch of a session on one purse, as its status line showed."""

    since: float
    purse: Purse


def is_plan(purse: Purse | None) -> bool:
    return purse not in (BILLED, NOBODY, None)


def with_stay(stays: list[Stay], since: float, purse: Purse) -> list[Stay]:
    if stays and stays[-1].purse == purse:
        return stays
    earlier = [stay for stay in stays if stay.since < since]
    return [*earlier, Stay(since, purse)]


def full_periods(readings: list[Reading]) -> list[tuple[float, float]]:
    """When a window was full, so that whatever succeeded was paid extra usage. Give them in time order."""
    periods = []
    full: Readings = {}
    for reading in readings:
        since = full.get(reading.window)
        if since and (reading.used < FULL - 1 or reading.at >= since.resets_at):
            periods.append((since.at, min(reading.at, since.resets_at)))
            del full[reading.window]
        if reading.used >= FULL:
            full.setdefault(reading.window, reading)
    for since in full.values():
        periods.append((since.at, since.resets_at))
    return periods
