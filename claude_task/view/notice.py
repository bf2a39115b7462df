"""What hooks tell the model, one line of fact each, and the short forms that the user is shown."""

from claude_task.model.limits.landing import Landing
from claude_task.model.limits.limit import Limit
from claude_task.model.limits.readings import Reading, Readings
from claude_task.view.numbers import (
    amount,
    clock,
    count,
    exact,
    kilo,
    label_of,
    level,
    out_of,
    points,
)
from claude_task.view.text import say
lazy from claude_task.live.cold import CostlyRebuild
lazy from claude_task.stops.gate import Denial

LONGEST_DESCRIPTION = 100


def landing_notice(landing: Landing, now: float) -> str:
    return _about_landing("notice", landing, now)


def short_landing(landing: Landing, now: float) -> str:
    return _about_landing("shown", landing, now)


def _about_landing(wording: str, landing: Landing, now: float) -> str:
    limit = landing.limit
    if limit.is_ours:
        kind = "near_line"
    elif landing.is_full:
        kind = "paid" if landing.is_paid else "full"
    elif landing.turns:
        kind = "near"
    else:
        kind = "last_points"
    turns = count("turns", landing.turns or 1)
    line = exact(limit, limit.stops_at)
    return _about_reading(f"{wording}.{kind}", landing.reading, now, turns=turns, line=line)


def extra_usage_notice(limits: dict[str, Limit], readings: Readings) -> str:
    levels = []
    for name, limit in limits.items():
        levels.append(f"{label_of(limit)} {exact(limit, readings[name].used)}{out_of(limit)}")
    return say("notice.extra_usage", levels=say("comma").join(levels))


def _about_reading(key: str, reading: Reading, now: float, **details: str) -> str:
    percent = exact(reading.limit, reading.used)
    return say(
        key, window=label_of(reading.limit), percent=percent, time=clock(reading.resets_at, now), **details
    )


def cold_question(cold: CostlyRebuild, now: float) -> str:
    cost = points(cold.limit, cold.points)
    saved = points(cold.limit, cold.saved_by_clearing)
    heading = say("cold.heading", tokens=kilo(cold.tokens), points=cost, window=label_of(cold.limit))
    return f"{heading}\n{say('cold.ask', saved=saved, time=clock(cold.sent_anyway_at, now))}"


def reopened_notice(readings: Readings, now: float) -> str:
    return say("notice.reopened", levels=_levels(readings, now))


def short_reopening(readings: Readings, now: float) -> str:
    return say("shown.reopened", levels=_levels(readings, now))


def _levels(readings: Readings, now: float) -> str:
    return " / ".join(level(reading, now) for reading in readings.values())


def denial_notice(denial: Denial, now: float) -> str:
    if denial.cause is None:
        return say("deny.too_many", running=count("agents", denial.running))
    standing = denial.cause.standing
    fits = []
    if denial.fitting_model:
        fits.append(say("deny.fits_model", model=denial.fitting_model))
    if denial.running:
        fits.append(say("deny.fits_later"))
    fits.append(say("deny.fits_reset", time=clock(standing.resets_at, now)))
    return say(
        "deny.launch",
        window=label_of(standing.limit),
        now=amount(standing.limit, standing.used),
        after=amount(standing.limit, denial.cause.peak),
        running=count("agents", denial.running),
        fits=say("or").join(fits),
    )


def short_denial(denial: Denial, now: float) -> str:
    if denial.cause is None:
        return say("shown.too_many", running=count("agents", denial.running))
    standing = denial.cause.standing
    return say(
        "shown.denied",
        window=label_of(standing.limit),
        now=amount(standing.limit, standing.used),
        after=amount(standing.limit, denial.cause.peak),
        time=clock(standing.resets_at, now),
    )


def open_task_notice(description: str) -> str:
    return say("notice.open_task", description=description[:LONGEST_DESCRIPTION])
