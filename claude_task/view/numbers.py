"""Figures as people read them."""

import time
lazy from math import ceil, floor

from claude_task.model.limits.calendar import period_around
from claude_task.model.limits.limit import DAY, FULL, HOUR, Limit
from claude_task.model.limits.readings import Reading
from claude_task.view.text import say

HAVE_A_SINGULAR = ("turns", "agents", "times", "days", "responses", "tasks")


def count(key: str, n: float) -> str:
    if n == 1 and key in HAVE_A_SINGULAR:
        return say(f"{key}.one")
    return say(key, n=f"{n:,.12g}")


def dollars(usd: float) -> str:
    if 0 < usd < 0.005:
        return "<$0.01"
    return f"${usd:,.2f}"


def figure(limit: Limit, value: float) -> str:
    """With the limit's own precision, and no unit."""
    decimals = limit.decimals
    if value < 1:
        decimals = 1
    rounded = round(value, decimals)
    exact = round(value, 9)
    for threshold in (limit.confirm_at, limit.refuse_at, FULL):  # rounding must not cross one
        if exact < threshold <= rounded:
            return f"{floor(exact * 10) / 10:g}"
        if rounded < threshold <= exact:
            return f"{ceil(exact * 10) / 10:g}"
    return f"{rounded:,g}"


def amount(limit: Limit, value: float) -> str:
    """A level or a rise, in the limit's unit."""
    if limit.is_budget:
        return dollars(value)
    return f"{figure(limit, value)}%"


def points(limit: Limit, value: float) -> str:
    shown = figure(limit, value)
    return say("points.one" if shown == "1" else "points", n=shown)


def exact(limit: Limit, value: float) -> str:
    """A reading or a setting, which is not rounded as a forecast is."""
    return amount(as_read(limit), value)


def out_of(limit: Limit) -> str:
    """What follows a budget's level. A percentage needs nothing."""
    if limit.is_budget:
        return "/" + dollars(limit.stops_at).removesuffix(".00")
    return ""


def as_read(limit: Limit) -> Limit:
    """For showing a reading itself, which is exact to a tenth."""
    return limit._replace(decimals=1)


def label_of(limit: Limit) -> str:
    """A window's label is the same in every language. A budget's is words."""
    if limit.is_budget:
        return say(f"budget.{limit.name}")
    return limit.label


def level(reading: Reading, now: float) -> str:
    if now >= reading.resets_at:
        return f"{label_of(reading.limit)} ~0%"
    return f"{label_of(reading.limit)} {exact(reading.limit, reading.used)}"


def clock(at: float, now: float) -> str:
    if abs(at - now) < 20 * HOUR:
        return time.strftime("%H:%M", time.localtime(at))
    return time.strftime("%m-%d %H:%M", time.localtime(at))


def duration(seconds: float) -> str:
    if seconds >= 2 * DAY:
        return count("days", round(seconds / DAY))
    if seconds >= 2 * HOUR:
        return count("hours", round(seconds / HOUR))
    return count("minutes", max(0, round(seconds / 60)))


def kilo(tokens: float) -> str:
    return f"{tokens / 1000:,.0f}k"


def day_name(at: float, now: float) -> str:
    if at < period_around("day", now).end:
        return say("day.today")
    return say(f"day.{time.localtime(at).tm_wday}")
