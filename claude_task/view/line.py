"""The status line."""

import os

from claude_task.model.limits.readings import FULL, Limits, Reading, rise
from claude_task.model.live import IDLE_SECONDS, Banner, Snapshot
from claude_task.view.text import clock, dollars, figure, percent, plain, say, shorten, width

SEPARATOR = " · "
SHORTEST_TITLE = 8


def status_line(seen: Snapshot, limits: Limits, banner: Banner | None, cold_usd: float, columns: int) -> str:
    """The longest form that fits. The folder and the percentages are in every one."""
    now = seen.at
    if banner and banner.idle_since and now - banner.idle_since > IDLE_SECONDS:
        banner = None
    folder, model = plain(os.path.basename(seen.folder.rstrip("/\\"))), plain(seen.model_name or seen.model)
    cold = say("line.cold", usd=dollars(cold_usd)) if cold_usd else ""
    full = _join(*(_window(reading, banner, now) for reading in limits.values())) or say("line.no_limits")
    for start in (_join(folder, model, full, cold), _join(folder, full, cold)):
        task = _task(banner, columns - width(start + SEPARATOR)) if banner else ""
        if task is not None and width(start) <= columns:
            return _join(start, task)
    bare = _join(*(_used(reading, now) for reading in limits.values()))
    forms = (_join(folder, full, cold), _join(folder, full), _join(folder, bare))
    return next((form for form in forms if width(form) <= columns), forms[-1].replace(SEPARATOR, " "))


def _join(*parts: str) -> str:
    return SEPARATOR.join(filter(None, parts))


def _used(reading: Reading, now: float) -> str:
    used = percent("", reading.used) if now < reading.resets_at else "~0%"
    return f"{say(reading.window)} {used}"


def _window(reading: Reading, banner: Banner | None, now: float) -> str:
    parts = [_used(reading, now)]
    if now < reading.resets_at:
        if reading.used >= FULL:
            parts.append(say("line.full"))
        began = banner.readings.get(reading.window) if banner else None
        if began and (moved := rise(Reading(reading.window, began[0], began[1], 0), reading)):
            parts.append(f"(+{figure('', moved)})")
        if reading.resets_at - now < 86400:
            parts.append(f"↻{clock(reading.resets_at, reading.resets_at)}")
    return " ".join(parts)


def _task(banner: Banner, room: int) -> str | None:
    minutes = " " + say("line.minutes", n=f"{banner.minutes:g}") if banner.minutes else ""
    points = " ".join(
        f"{say(window)}+{figure(window, expected)}" for window, expected in banner.points.items()
    )
    title = plain(banner.description)
    for tail in (minutes + (f" [{points}]" if points else ""), ""):
        cells = room - width(f"▶ {tail}")
        if cells >= min(SHORTEST_TITLE, width(title)):
            return f"▶ {shorten(title, min(cells, 40))}{tail}"
    return None
