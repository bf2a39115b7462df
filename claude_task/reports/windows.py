"""Splits one account's responses into its 5-hour windows."""

from bisect import bisect_left, bisect_right
from operator import attrgetter
from typing import NamedTuple

from claude_task.model.cost.responses import Response, when
from claude_task.model.limits.cut_offs import Rejection
from claude_task.model.limits.limit import FIVE_HOURS, FULL
from claude_task.model.limits.readings import Level, Reading, same_window


class Window(NamedTuple):
    started_at: float
    resets_at: float
    used: float | None  # None if nothing reported it, so that its times are inferred
    responses: list[Response]


def split_into_windows(
    responses: list[Response], readings: list[Reading], rejections: list[Rejection]
) -> list[Window]:
    peaks = _peaks(readings, rejections)
    windows = []
    start = 0
    while start < len(responses):
        window = _window_at(responses[start].at, peaks)
        end = bisect_left(responses, window.resets_at, start + 1, key=when)
        windows.append(window._replace(responses=responses[start:end]))
        start = end
    return windows


def _peaks(readings: list[Reading], rejections: list[Rejection]) -> list[Level]:
    """The highest level of each window that was reported, in time order."""
    levels = [reading.level for reading in readings if reading.window == FIVE_HOURS.name]
    for rejection in rejections:
        if rejection.window == FIVE_HOURS.name:
            levels.append(Level(FULL, rejection.resets_at))
    peaks: list[Level] = []
    for level in sorted(levels, key=attrgetter("resets_at")):
        if peaks and same_window(peaks[-1].resets_at, level.resets_at):
            peaks[-1] = max(peaks[-1], level)
        else:
            peaks.append(level)
    return peaks


def _window_at(at: float, peaks: list[Level]) -> Window:
    """Where none was reported, a window opens with its first response."""
    resets_at = at + FIVE_HOURS.seconds
    following = bisect_right(peaks, at, key=attrgetter("resets_at"))
    if following < len(peaks):
        peak = peaks[following]
        started_at = peak.resets_at - FIVE_HOURS.seconds
        if started_at <= at:
            return Window(started_at, peak.resets_at, used=peak.used, responses=[])
        resets_at = min(resets_at, started_at)
    return Window(at, resets_at, used=None, responses=[])
