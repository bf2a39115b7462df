"""One account's weeks, from its readings: how each ended, and what the present one has used."""

from itertools import pairwise

from msgspec import Struct

from claude_task.model.limits.basis import USUAL_WEEK, Basis
from claude_task.model.limits.limit import DAY, FULL, HOUR, WEEK
from claude_task.model.limits.readings import Reading

PATH_STEP = 6 * HOUR
REMEMBERED_WEEKS = 4  # habits and plans change within a month or two
LARGEST_LAG = 2  # points by which a slow response's reading can trail another session's
LONG_WEEKEND = 4 * DAY
FRESH_START = 5  # points; a week first seen above this has had use that was not seen


class Week(Struct, frozen=True):
    """The outcome of a week that has ended."""

    resets_at: float
    used: float  # at its last reading
    path: list[float | None]  # the level after each `PATH_STEP`; None before the first reading
    seen_from_start: bool
    seen_to_end: bool  # if not, it may have ended above `used`
    has_dropped: bool


def by_week(readings: list[Reading], now: float) -> list[list[Reading]]:
    """The weekly readings that can be believed, oldest week first. `readings` are in time order."""
    weeks: list[list[Reading]] = []
    for reading in readings:
        if reading.window != WEEK.name or reading.at > now or reading.at >= reading.resets_at:
            continue
        if weeks and is_same_week(weeks[-1][-1].resets_at, reading.resets_at):
            weeks[-1].append(reading)
        elif not weeks or reading.resets_at > weeks[-1][-1].resets_at:
            weeks.append([reading])
    return [_without_stragglers(week) for week in weeks]


def is_same_week(one_reset: float, other_reset: float) -> bool:
    return abs(one_reset - other_reset) < DAY  # a reset can move by some hours


def ended_weeks(weeks: list[list[Reading]], now: float) -> list[Week]:
    ended = []
    for week, following in pairwise([*weeks, []]):
        if week[-1].resets_at <= now:
            ended.append(_outcome(week, following))
    return ended


def find_basis(earlier: list[Week], this_week: list[Reading]) -> Basis:
    """The meter adds up, so a week that was first seen late still tells its total."""
    totals = [week.used for week in earlier if week.seen_to_end and not week.has_dropped]
    totals = [USUAL_WEEK, *totals[-REMEMBERED_WEEKS:]]
    usual = sum(totals) / len(totals)
    drop = _last_drop(this_week)
    if drop:
        return Basis(usual, dropped_at=drop.at, dropped_to=drop.used)
    return Basis(usual)


def used_since(start: float, this_week: list[Reading], used_now: float) -> float:
    """The meter's rises after `start`. Of a week that was first seen later, only those that were seen."""
    levels = []
    if not this_week or this_week[-1].resets_at - WEEK.seconds >= start:
        levels = [0.0]
    for reading in this_week:
        if reading.at < start:
            levels = []
        levels.append(reading.used)
    total = 0.0
    for before, after in pairwise([*levels, used_now]):
        total += max(0, after - before)
    return total


def _without_stragglers(week: list[Reading]) -> list[Reading]:
    """A fall is real only if it is large, and the next reading does not undo it."""
    kept = [week[0]]
    for reading, following in pairwise([*week[1:], week[-1]]):
        level = kept[-1].used
        is_real_fall = reading.used < level - LARGEST_LAG and following.used < level
        if reading.used >= level or is_real_fall:
            kept.append(reading)
    return kept


def _last_drop(week: list[Reading]) -> Reading | None:
    drop = None
    for before, after in pairwise(week):
        if after.used < before.used:
            drop = after
    return drop


def _outcome(week: list[Reading], following: list[Reading]) -> Week:
    return Week(
        resets_at=week[-1].resets_at,
        used=week[-1].used,
        path=_path(week),
        seen_from_start=week[0].used <= FRESH_START,
        seen_to_end=_is_seen_to_end(week[-1], following),
        has_dropped=_last_drop(week) is not None,
    )


def _is_seen_to_end(last: Reading, following: list[Reading]) -> bool:
    """Silence is taken for days off if it is short, and the next week shows no use that went unseen."""
    silence = last.resets_at - last.at
    if last.used >= FULL or silence <= DAY:
        return True
    return bool(following) and following[0].used <= FRESH_START and silence <= LONG_WEEKEND


def _path(week: list[Reading]) -> list[float | None]:
    start = week[-1].resets_at - WEEK.seconds
    path = []
    for step in range(1, round(WEEK.seconds / PATH_STEP) + 1):
        level = None
        for reading in week:
            if reading.at <= start + step * PATH_STEP:
                level = reading.used
        path.append(level)
    return path
