"""Phrases that several commands share."""

from claude_task.model.limits.limit import DAY, WINDOWS
from claude_task.model.limits.readings import FRESH_SECONDS
from claude_task.model.limits.standing import Standing
from claude_task.view.numbers import amount, clock, count, duration, label_of, out_of
from claude_task.view.text import say

SMALLEST_SHOWN = 0.05  # points


def rises(points: dict[str, float]) -> list[str]:
    phrases = []
    for name, value in points.items():
        limit = WINDOWS[name]
        if 0 < value < SMALLEST_SHOWN:
            phrases.append(f"{label_of(limit)} +<0.1%")
        else:
            phrases.append(f"{label_of(limit)} +{amount(limit, value)}")
    return phrases


def size(turns: float | None, minutes: float | None, agents: int | None, minutes_first: bool = False) -> str:
    amounts = {"turns": turns, "minutes": minutes, "agents": agents}
    if minutes_first:
        amounts = {"minutes": minutes, "turns": turns, "agents": agents}
    phrases = []
    for unit, number in amounts.items():
        if number is not None:
            phrases.append(count(unit, number))
    return say("comma").join(phrases)


def with_remarks(text: str, remarks: list[str]) -> str:
    if not remarks:
        return text
    return f"{text} ({say('comma').join(remarks)})"


def use_now(standing: Standing, now: float) -> str:
    return with_remarks(labelled_level(standing, now), standing_remarks(standing, now, resets_within=DAY))


def labelled_level(standing: Standing, now: float) -> str:
    used = amount(standing.limit, standing.used) + out_of(standing.limit)
    if not standing.is_fresh(now):
        used = f"~{used}"
    return f"{label_of(standing.limit)} {used}"


def standing_remarks(standing: Standing, now: float, resets_within: float) -> list[str]:
    if standing.expired:
        return [say("now.was_reset")]
    remarks = []
    if standing.resets_at - now < resets_within:
        remarks.append(say("now.resets", time=clock(standing.resets_at, now)))
    age = now - standing.reading.at
    if age >= FRESH_SECONDS:
        remarks.append(say("now.aged", age=duration(age)))
    return remarks
