"""Phrases that several commands share."""

from claude_task.model.limits.readings import FRESH_SECONDS
from claude_task.model.limits.standing import Standing
from claude_task.view.text import clock, count, duration, percent, say


def rises(points: dict[str, float]) -> list[str]:
    return [
        f"{say(name)} +{'<0.1%' if 0 < value < 0.05 else percent(name, value)}"
        for name, value in points.items()
    ]


def size(turns: float | None, minutes: float | None, agents: int | None, minutes_first: bool = False) -> str:
    amounts = [("turns", turns), ("minutes", minutes)]
    ordered = [*(reversed(amounts) if minutes_first else amounts), ("agents", agents)]
    return say("comma").join(count(unit, n) for unit, n in ordered if n is not None)


def with_remarks(text: str, remarks: list[str]) -> str:
    return f"{text} ({say('comma').join(remarks)})" if remarks else text


def use_now(standing: Standing, now: float, resets_within: float = 86400) -> str:
    name, age = standing.reading.window, now - standing.reading.at
    remarks = (
        [say("now.resets", time=clock(standing.resets_at, now))]
        if standing.resets_at - now < resets_within
        else []
    )
    if standing.expired:
        remarks = [say("now.was_reset")]
    elif age >= FRESH_SECONDS:
        remarks.append(say("now.aged", age=duration(age)))
    return with_remarks(
        f"{say(name)} {'' if standing.is_fresh(now) else '~'}{percent(name, standing.used)}", remarks
    )
