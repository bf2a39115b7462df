"""Figures as people read them."""

import time

from claude_task.model.limits.limit import DAY, FULL, HOUR, Limit
from claude_task.view.text import say

HAVE_A_SINGULAR = ("turns", "agents")


def count(key: str, n: float) -> str:
    if n == 1 and key in HAVE_A_SINGULAR:
        return say(f"{key}.one")
    return say(key, n=f"{n:,g}")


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
    if rounded in (85, FULL) and rounded > value + 1e-9:
        return f"{int(value * 10) / 10:g}"  # never round up onto a threshold
    return f"{rounded:,g}"


def amount(limit: Limit, value: float) -> str:
    """A level or a rise, in the limit's unit."""
    if limit.unit == "dollars":
        return dollars(value)
    return f"{figure(limit, value)}%"


def as_read(limit: Limit) -> Limit:
    """For showing a reading itself, which is exact to a tenth."""
    return limit._replace(decimals=1)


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
