"""What hooks tell the model: one line of fact each."""

from typing import TYPE_CHECKING

from claude_task.model.limits.landing import Landing
from claude_task.model.limits.readings import FULL
from claude_task.view.text import clock, count, percent, say

if TYPE_CHECKING:  # the gate imports the libraries, which the per-turn hook must not
    from claude_task.tasks.gate import Denial


def landing_notice(landing: Landing, now: float) -> str:
    reading = landing.reading
    key = "notice.full" if reading.used >= FULL else "notice.near" if landing.turns else "notice.last_points"
    turns, time = count("turns", landing.turns or 0), clock(reading.resets_at, now)
    return say(key, window=say(reading.window), percent=percent("", reading.used), turns=turns, time=time)


def denial_notice(denial: "Denial", now: float) -> str:
    standing = denial.window.standing
    window = standing.reading.window
    fits = [
        say("deny.fits_model", model=denial.fitting_model) if denial.fitting_model else "",
        say("deny.fits_later") if denial.running else "",
        say("deny.fits_reset", time=clock(standing.resets_at, now)),
    ]
    return say(
        "deny.launch",
        window=say(window),
        now=percent(window, standing.used),
        after=percent(window, denial.window.peak),
        running=count("agents", denial.running),
        fits=say("or").join(filter(None, fits)),
    )
