"""The status line."""

import os

from claude_task.live.line import Line
from claude_task.model.limits.limit import DAY, FULL, WINDOWS
from claude_task.model.limits.readings import Reading, rise
from claude_task.model.summary import Banner
from claude_task.view.colour import colour_of, painted, painted_width
from claude_task.view.numbers import as_read, clock, day_name, dollars, figure, label_of, level, out_of
from claude_task.view.text import joined, plain, say, shorten
lazy from claude_task.model.stop import NEVER

SEPARATOR = " · "
SHORTEST_TITLE = 8
WIDEST_TITLE = 40
STATE_COLOURS = {"asking": "yellow", "refused": "red"}


def status_line(line: Line, columns: int) -> str:
    text = _longest_that_fits(line, columns)
    if line.is_outdated:
        with_hint = _join(text, say("line.outdated"))
        if painted_width(with_hint) <= columns:
            return with_hint
    return text


def _longest_that_fits(line: Line, columns: int) -> str:
    """The folder and the percentages are in every form."""
    now = line.snapshot.at
    folder = plain(os.path.basename(line.snapshot.folder.rstrip("/\\")))
    model = plain(line.snapshot.model_name or line.snapshot.model)
    cold = ""
    if line.cold_usd:
        cold = say("line.cold", usd=dollars(line.cold_usd))
    detailed = []
    bare = []
    for reading in line.readings.values():
        detailed.append(_in_colour(_window(reading, line), reading, line))
        bare.append(_in_colour(level(reading, now), reading, line))
    for name, reading in line.budgets.items():
        spent = _in_colour(f"{name} {dollars(reading.used)}{out_of(line.limits[name])}", reading, line)
        detailed.append(spent)
        bare.append(spent)
    limits = _join(*detailed) or say("line.no_limits")
    if line.is_off_plan and not line.budgets:
        limits = say("line.off_plan")
        if line.is_billed:
            limits = say("line.session_spend", usd=dollars(line.snapshot.usd))
            bare.append(dollars(line.snapshot.usd))
    if line.runs_out_at:
        limits = _join(limits, say("pace.mark", day=day_name(line.runs_out_at, now)))
    wait = _join(_wait(line), off_mark(line.off_until, now))
    limits = _join(limits, wait)
    bare.append(wait)

    starts = [_join(folder, model, limits, cold), _join(folder, limits, cold), _join(folder, limits)]
    starts.append(_join(folder, *bare))
    forms = starts
    if line.banner:  # a task's state and name outlast every figure but the percentages
        *with_figures, name = _task_forms(line.banner, line.snapshot.usd)
        forms = [_join(start, task) for task in with_figures for start in starts[:2]]
        forms += [_join(start, name) for start in starts]
        room = columns - painted_width(starts[-1] + SEPARATOR + _mark(line.banner))
        if room >= SHORTEST_TITLE:
            forms.append(
                _join(starts[-1], _mark(line.banner) + shorten(plain(line.banner.description), room))
            )
        forms += starts[1:]
    return next((form for form in forms if painted_width(form) <= columns), joined(" ", folder, *bare))


def off_mark(until: float, now: float) -> str:
    if not until:
        return ""
    if until == NEVER:
        return say("line.off_here")
    return say("line.off", time=clock(until, now))


def _join(*parts: str) -> str:
    return joined(SEPARATOR, *parts)


def _wait(line: Line) -> str:
    """A wait is in every form of the line, so that none goes unseen."""
    now = line.snapshot.at
    if line.parked_until:
        return say("line.parked", time=clock(line.parked_until, now))
    if line.held_until:
        return say("line.held", time=clock(line.held_until, now))
    return ""


def _in_colour(text: str, reading: Reading, line: Line) -> str:
    if line.snapshot.at >= reading.resets_at:
        return text
    return painted(text, colour_of(line.limits[reading.window], reading.used))


def _window(reading: Reading, line: Line) -> str:
    now = line.snapshot.at
    banner = line.banner
    text = level(reading, now)
    if now >= reading.resets_at:
        return text
    if reading.used >= FULL:
        text += f" {say('line.full')}"
    if banner and reading.window in banner.readings:
        moved = rise(banner.readings[reading.window], reading.level)
        if moved:
            text += f" (+{figure(as_read(reading.limit), moved)})"
    time_of_day = clock(reading.resets_at, reading.resets_at)
    if reading.resets_at - now < DAY:
        text += f" ↻{time_of_day}"
    elif line.runs_out_at or reading.used >= line.limits[reading.window].confirm_at:
        text += f" ↻{day_name(reading.resets_at, now)} {time_of_day}"
    return text


def _task_forms(banner: Banner, session_usd: float) -> list[str]:
    """Longest first."""
    details = ""
    if banner.minutes:
        details += " " + say("line.minutes", n=f"{banner.minutes:g}")
    expected = []
    for window, points in banner.points.items():
        expected.append(f"{label_of(WINDOWS[window])}+{figure(WINDOWS[window], points)}")
    if expected:
        details += f" [{' '.join(expected)}]"

    name = _mark(banner) + shorten(plain(banner.description), WIDEST_TITLE)
    spend = _spend(banner, session_usd)
    return [name + tail for tail in (details + spend, spend) if tail] + [name]


def _mark(banner: Banner) -> str:
    return painted(say(f"line.{banner.state}_task"), STATE_COLOURS.get(banner.state, ""))


def _spend(banner: Banner, session_usd: float) -> str:
    """By the session's own counter, so other sessions' work is not in it."""
    if banner.state != "running" or not banner.usd:
        return ""
    spent = max(0, session_usd - banner.usd_at_start)
    text = say("line.spent", spent=dollars(spent), expected=dollars(banner.usd))
    if spent > banner.usd_high:
        text = painted(text, "yellow")
    return f" {text}"
