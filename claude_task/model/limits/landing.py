"""Soft landing: is a limit only a few turns away?"""

from itertools import pairwise
from math import ceil
from typing import NamedTuple

from claude_task.model.limits.readings import FULL, Reading

TRAIL_LENGTH = 6
WARN_TURNS = 10
LAST_POINTS = 2  # one large turn can take these at any time
LONE_JUMP = 5
QUICKEST_TURN_SECONDS = 4


class Burn(NamedTuple):
    """In points of one window."""

    per_turn: float = 0
    up_front: float = 0  # a cold cache


class Landing(NamedTuple):
    reading: Reading
    turns: int | None  # left at this rate; None when the rate is unknown or the meter is full


def extended(trail: list[float], used: float) -> list[float]:
    """The readings after an agent's latest turns. A reset starts the trail again."""
    return [used] if trail and used < trail[-1] - 1 else [*trail, used][-TRAIL_LENGTH:]


def landing(reading: Reading, trail: list[float], burn: Burn, now: float) -> Landing | None:
    """The meter's own rise per turn also shows what other agents, sessions and devices are burning."""
    if reading.resets_at <= now:
        return None
    if reading.used >= FULL:
        return Landing(reading, None)
    per_turn = max(_seen_per_turn(trail), burn.per_turn)
    left = max(0, FULL - reading.used - burn.up_front)
    if left > max(WARN_TURNS * per_turn, LAST_POINTS if reading.window == "five_hour" else 1):
        return None
    turns = max(1, ceil(left / per_turn)) if per_turn > 0 else None
    if reading.resets_at - now < QUICKEST_TURN_SECONDS * max(3, turns or WARN_TURNS):
        return None
    return Landing(reading, turns)


def _seen_per_turn(trail: list[float]) -> float:
    """A lone jump, from another device or a cache rebuild, is not a pace, so it is capped."""
    *steps, largest = sorted([0, 0, *(after - before for before, after in pairwise(trail))])
    if sum(steps) + largest <= 1:  # may be rounding alone
        return 0
    return (sum(steps) + min(largest, 2 * steps[-1] + LONE_JUMP)) / max(len(trail) - 1, 3)
