"""Readings of the usage meter, and which of them to believe."""

from typing import NamedTuple

WINDOW_SECONDS = {"five_hour": 5 * 3600, "seven_day": 7 * 86400}
FULL = 100
FRESH_SECONDS = 300
RESET_JITTER_SECONDS = 120


class Reading(NamedTuple):
    window: str
    used: float
    resets_at: float
    at: float
    session: str = ""  # that delivered it


Limits = dict[str, Reading]


def same_window(one_reset: float, other_reset: float) -> bool:
    return abs(one_reset - other_reset) <= RESET_JITTER_SECONDS


def differs(reading: Reading, earlier: Reading | None) -> bool:
    return (
        not earlier or reading.used != earlier.used or not same_window(reading.resets_at, earlier.resets_at)
    )


def is_behind(reading: Reading, known: Reading | None) -> bool:
    """Whether a reading of unknown age could be an old copy of what we already know."""
    if known is None:
        return False
    if same_window(reading.resets_at, known.resets_at):
        return reading.used <= known.used
    return reading.resets_at < known.resets_at


def merged(known: Limits, fresh: list[Reading]) -> Limits:
    """Add fresh readings. A window that expired and did not come back with them is not part of the plan."""
    now = fresh[0].at
    kept = {name: old for name, old in known.items() if now < old.resets_at + FRESH_SECONDS}
    return dict(sorted((kept | {reading.window: reading for reading in fresh}).items()))


def rise(before: Reading, after: Reading) -> float | None:
    """How far the meter moved, or None when a reset or a drop hides that."""
    if not same_window(before.resets_at, after.resets_at) or after.used < before.used:
        return None
    return after.used - before.used
