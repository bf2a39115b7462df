"""What hooks tell the model: one line of fact each."""

from typing import TYPE_CHECKING

from claude_task.model.limits.landing import Landing
from claude_task.model.limits.limit import Limit
from claude_task.model.limits.readings import Reading, Readings
from claude_task.view.numbers import amount, clock, count, exact, figure, kilo, label_of, level, out_of
from claude_task.view.text import say

if TYPE_CHECKING:  # the gate imports the libraries, which the per-turn hook must not
    from claude_task.live.cold import CostlyRebuild
    from claude_task.tasks.gate import Denial

LONGEST_DESCRIPTION = 100


def landing_notice(landing: Landing, now: float) -> str:
    reading = landing.reading
    limit = landing.limit
    if limit.is_ours:
        turns = count("turns", landing.turns or 1)
        return _about_reading(
            "notice.near_line", reading, now, turns=turns, line=exact(limit, limit.stops_at)
        )
    if landing.is_full:
        key = "notice.full"
    elif landing.turns:
        key = "notice.near"
    else:
        key = "notice.last_points"
    return _about_reading(key, reading, now, turns=count("turns", landing.turns or 0))


def extra_usage_notice(limits: dict[str, Limit], readings: Readings) -> str:
    levels = []
    for name, limit in limits.items():
        levels.append(f"{label_of(limit)} {exact(limit, readings[name].used)}{out_of(limit)}")
    return say("notice.extra_usage", levels=say("comma").join(levels))


def held_job_notice(reading: Reading, now: float) -> str:
    return _about_reading("job.held", reading, now)


def halted_job_notice(reading: Reading, now: float) -> str:
    return _about_reading("job.halted", reading, now)


def _about_reading(key: str, reading: Reading, now: float, **details: str) -> str:
    percent = exact(reading.limit, reading.used)
    return say(
        key, window=label_of(reading.limit), percent=percent, time=clock(reading.resets_at, now), **details
    )


def cold_question(cold: "CostlyRebuild", now: float) -> str:
    points = say("points", n=figure(cold.limit, cold.points))
    saved = say("points", n=figure(cold.limit, cold.saved_by_clearing))
    heading = say("cold.heading", tokens=kilo(cold.tokens), points=points, window=label_of(cold.limit))
    return f"{heading}\n{say('cold.ask', saved=saved, time=clock(cold.sent_anyway_at, now))}"


def reopened_notice(readings: Readings, now: float) -> str:
    levels = [level(reading, now) for reading in readings.values()]
    return say("notice.reopened", levels=" / ".join(levels))


def denial_notice(denial: "Denial", now: float) -> str:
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


def open_task_notice(description: str) -> str:
    return say("notice.open_task", description=description[:LONGEST_DESCRIPTION])
