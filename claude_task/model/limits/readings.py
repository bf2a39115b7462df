"""Readings of the usage meter, and which of them to believe."""

from typing import NamedTuple

from claude_task.model.limits.limit import Limit, limit_named

FRESH_SECONDS = 300
OLD_SECONDS = 3600  # such a reading never blocks the request that would refresh it
LIKELY_MOVES = (-2, 10)  # points, while a reading is fresh; parallel responses come a little out of order
RESET_MARGIN_SECONDS = 2  # waited past a reset, since our clock and the service's may differ a little
RESET_JITTER_SECONDS = 120  # one window's reset time can move by a second or so between responses


class Level(NamedTuple):
    """How full a window is."""

    used: float
    resets_at: float


class Reading(NamedTuple):
    """A window's level, as one session reported it at one time."""

    window: str
    used: float
    resets_at: float
    at: float
    session: str = ""

    @property
    def limit(self) -> Limit:
        return limit_named(self.window)

    @property
    def level(self) -> Level:
        return Level(self.used, self.resets_at)


type Readings = dict[str, Reading]  # the latest of each window


def same_window(one_reset: float, other_reset: float) -> bool:
    return abs(one_reset - other_reset) <= RESET_JITTER_SECONDS


def differs(reading: Reading, earlier: Reading | None) -> bool:
    if earlier is None:
        return True
    return reading.used != earlier.used or not same_window(reading.resets_at, earlier.resets_at)


def is_behind(reading: Reading, known: Reading | None) -> bool:
    """Whether a reading of unknown age could be an old copy of what we already know."""
    if known is None:
        return False
    if same_window(reading.resets_at, known.resets_at):
        return reading.used <= known.used
    return reading.resets_at < known.resets_at


def could_follow(later: Reading, earlier: Reading) -> bool:
    least, most = LIKELY_MOVES
    return same_window(later.resets_at, earlier.resets_at) and least <= later.used - earlier.used <= most


def merged(known: Readings, fresh: list[Reading]) -> Readings:
    """Add fresh readings. A window that expired and did not come back with them is not part of the plan."""
    now = fresh[0].at
    kept = []
    for reading in known.values():
        if now < reading.resets_at + FRESH_SECONDS:
            kept.append(reading)
    return latest_of(kept + fresh)


def latest_of(readings: list[Reading]) -> Readings:
    """The last of each window, shortest window first."""
    latest = {}
    for reading in sorted(readings, key=lambda reading: reading.limit.seconds):
        latest[reading.window] = reading
    return latest


def rise(before: Level, after: Level) -> float | None:
    """How far the meter moved, or None when a reset or a drop hides that."""
    if not same_window(before.resets_at, after.resets_at) or after.used < before.used:
        return None
    return after.used - before.used
