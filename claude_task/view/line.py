"""The status line."""

import os

from claude_task.live.line import Line
from claude_task.model.limits.limit import DAY, FULL, WINDOWS
from claude_task.model.limits.readings import Reading, rise
from claude_task.model.summary import Banner
from claude_task.view.numbers import as_read, clock, dollars, figure, label_of, level, out_of
from claude_task.view.pace import line_mark
from claude_task.view.text import joined, plain, say, shorten, width

SEPARATOR = " · "
SHORTEST_TITLE = 8
WIDEST_TITLE = 40


def status_line(line: Line, columns: int) -> str:
    text = _longest_that_fits(line, columns)
    if line.is_outdated:
        with_hint = _join(text, say("line.outdated"))
        if width(with_hint) <= columns:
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
        detailed.append(_window(reading, line.banner, now))
        bare.append(level(reading, now))
    for limit, reading in line.budgets:
        spent = f"{limit.name} {dollars(reading.used)}{out_of(limit)}"
        detailed.append(spent)
        bare.append(spent)
    limits = _join(*detailed) or say("line.no_limits")
    if line.is_off_plan and not line.budgets:
        limits = say("line.off_plan")
        if line.is_billed:
            limits = say("line.session_spend", usd=dollars(line.snapshot.usd))
            bare.append(dollars(line.snapshot.usd))
    if line.runs_out_at:
        limits = _join(limits, line_mark(line.runs_out_at, now))
    wait = _wait(line)
    limits = _join(limits, wait)
    bare.append(wait)

    for start in (_join(folder, model, limits, cold), _join(folder, limits, cold)):
        if line.banner is None and width(start) <= columns:
            return start
        if line.banner:
            task = _task(line.banner, columns - width(start + SEPARATOR))
            if task:
                return _join(start, task)
    for form in (_join(folder, limits, cold), _join(folder, limits), _join(folder, *bare)):
        if width(form) <= columns:
            return form
    return joined(" ", folder, *bare)


def _join(*parts: str) -> str:
    return joined(SEPARATOR, *parts)


def _wait(line: Line) -> str:
    """A wait is in every form of the line, so that none goes unseen."""
    now = line.snapshot.at
    if line.banner and line.banner.parked_until:
        return say("line.parked", time=clock(line.banner.parked_until, now))
    if line.hold:
        return say("line.held", time=clock(line.hold.until, now))
    return ""


def _window(reading: Reading, banner: Banner | None, now: float) -> str:
    text = level(reading, now)
    if now >= reading.resets_at:
        return text
    if reading.used >= FULL:
        text += f" {say('line.full')}"
    if banner and reading.window in banner.readings:
        moved = rise(banner.readings[reading.window], reading.level)
        if moved:
            text += f" (+{figure(as_read(reading.limit), moved)})"
    if reading.resets_at - now < DAY:
        text += f" ↻{clock(reading.resets_at, reading.resets_at)}"
    return text


def _task(banner: Banner, room: int) -> str:
    """Empty when there is no room even for the start of its title."""
    details = ""
    if banner.minutes:
        details += " " + say("line.minutes", n=f"{banner.minutes:g}")
    expected = []
    for window, points in banner.points.items():
        expected.append(f"{label_of(WINDOWS[window])}+{figure(WINDOWS[window], points)}")
    if expected:
        details += f" [{' '.join(expected)}]"

    title = plain(banner.description)
    mark = say(f"line.{banner.state}_task")
    for tail in (details, ""):
        cells = room - width(f"{mark}{tail}")
        if cells >= min(SHORTEST_TITLE, width(title)):
            return f"{mark}{shorten(title, min(cells, WIDEST_TITLE))}{tail}"
    return ""
