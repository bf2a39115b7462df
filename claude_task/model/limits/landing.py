"""Soft landing: is a limit only a few turns away?"""

from typing import NamedTuple
lazy from math import ceil

from claude_task.model.limits.limit import Limit
from claude_task.model.limits.readings import Reading

# These were chosen on the replay of recorded work, for the fewest unwarned cut-offs and needless notices.
TRAIL_LENGTH = 6
WARN_TURNS = 10
HOLD_TURNS = 2.5  # a reading can be a turn behind
LONE_JUMP = 5  # hundredths of the limit
QUICKEST_TURN_SECONDS = 4
FEWEST_TURNS = 3  # a pace taken from fewer says little


class Burn(NamedTuple):
    """What work has lately taken of one limit, and is expected to take."""

    trail: list[float]  # the readings after an agent's latest turns
    per_turn: float = 0
    up_front: float = 0  # a cold cache


class Landing(NamedTuple):
    limit: Limit
    reading: Reading
    turns: int | None  # left at this rate; None when the rate is unknown or the meter is full
    is_paid: bool = False  # past the limit

    @property
    def is_full(self) -> bool:
        return self.reading.used >= self.limit.stops_at

    @property
    def has_filled_the_plan(self) -> bool:
        return self.is_full and not self.limit.is_ours

    @property
    def subject(self) -> str:
        """A reserve and the plan's own limit behind it are two things to be told of."""
        return f"{self.limit.name}/line" if self.limit.is_ours else self.limit.name


def extended(limit: Limit, trail: list[float], used: float) -> list[float]:
    """The readings after an agent's latest turns. A reset starts the trail again."""
    if trail and used < trail[-1] - limit.hundredth:
        return [used]
    return [*trail, used][-TRAIL_LENGTH:]


def find_landing(limit: Limit, reading: Reading, burn: Burn, now: float) -> Landing | None:
    """The meter's own rise per turn also shows what other agents, sessions and devices are burning."""
    if reading.resets_at <= now:
        return None
    if reading.used >= limit.stops_at:
        return Landing(limit, reading, None)

    per_turn = max(_seen_per_turn(limit, burn.trail), burn.per_turn)
    left = max(0, limit.stops_at - reading.used - burn.up_front)
    if left > max(WARN_TURNS * per_turn, limit.largest_turn * limit.hundredth):
        return None

    turns = None
    if per_turn > 0:
        turns = max(1, ceil(left / per_turn))
    soonest_full = now + QUICKEST_TURN_SECONDS * max(FEWEST_TURNS, turns or WARN_TURNS)
    if reading.resets_at < soonest_full:
        return None
    return Landing(limit, reading, turns)


def room_to_keep(limit: Limit, burn: Burn, in_flight: int) -> float:
    """How far short of a limit a job is held, when this many requests may be `in_flight`."""
    per_turn = max(_seen_per_turn(limit, burn.trail), burn.per_turn * in_flight)
    least = 0 if limit.is_budget else limit.largest_turn  # a turn's dollars are known, and its points less so
    room = burn.up_front + max(HOLD_TURNS * per_turn, least)
    return min(room, limit.size / 2)  # or a wide fan-out would get one turn out of each window


def _seen_per_turn(limit: Limit, trail: list[float]) -> float:
    steps = [0.0, 0.0]
    for turn in range(1, len(trail)):
        steps.append(trail[turn] - trail[turn - 1])
    if sum(steps) <= limit.hundredth:  # may be rounding alone
        return 0
    # A lone jump, from another device or a cache rebuild, is not a pace, so it is capped.
    steps.sort()
    steps[-1] = min(steps[-1], 2 * steps[-2] + LONE_JUMP * limit.hundredth)
    return sum(steps) / max(len(trail) - 1, FEWEST_TURNS)
