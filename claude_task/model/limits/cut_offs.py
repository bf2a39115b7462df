"""The times when a limit stopped one account's work."""

from typing import NamedTuple

from claude_task.model.cost.responses import Response, between, when
from claude_task.model.limits.limit import FIVE_HOURS, FULL, WEEK, WINDOWS
from claude_task.model.limits.purse import Purse
from claude_task.model.limits.readings import Reading, same_window

IN_FLIGHT_SECONDS = 120  # a response that lands so soon after the limit was probably sent before it


class Rejection(NamedTuple):
    """A request that the service turned down, because a limit was reached."""

    at: float
    session: str
    window: str  # may be one that the status line never reports, such as one model's week
    resets_at: float


class CutOff(NamedTuple):
    window: str
    at: float
    until: float
    sessions: list[str]
    account: Purse = ""

    def holds(self, rejection: Rejection) -> bool:
        """Whether it counts that rejection: its session's, in the window that was then full."""
        limit = FIVE_HOURS if self.window == FIVE_HOURS.name else WEEK
        is_alike = rejection.window == self.window and rejection.session in self.sessions
        return is_alike and rejection.resets_at - limit.seconds <= self.at <= rejection.at


def find_cut_offs(rejections: list[Rejection], readings: list[Reading], work: list[Response]) -> list[CutOff]:
    """`work` has the account's responses, paid extra usage included, in time order."""
    stops = list(rejections)
    for stop in first_full(readings):
        if _work_resumed_at(stop, work) is None:  # or else extra usage carried the work on
            stops.append(stop)

    cut_offs = []
    latest: dict[str, tuple[Rejection, CutOff]] = {}
    for stop in sorted(stops):
        if stop.window in latest:
            first, cut_off = latest[stop.window]
            # Extra usage may run out too. But work on other models does not end one model's limit.
            is_another = stop.at > cut_off.until and stop in rejections and stop.window in WINDOWS
            if same_window(first.resets_at, stop.resets_at) and not is_another:
                if stop.session not in cut_off.sessions:
                    cut_off.sessions.append(stop.session)
                continue
        until = _work_resumed_at(stop, work) or stop.resets_at
        cut_offs.append(CutOff(stop.window, at=stop.at, until=until, sessions=[stop.session]))
        latest[stop.window] = (stop, cut_offs[-1])
    return cut_offs


def with_kept(fresh: list[CutOff], kept: list[CutOff], work: list[Response]) -> list[CutOff]:
    """One account's, in time order. One that was kept too soon goes, if extra usage carried the work on."""
    cut_offs = list(fresh)
    for old in kept:
        same = [
            new for new in cut_offs if new.window == old.window and new.at < old.until and old.at < new.until
        ]
        if same:
            sessions = list(dict.fromkeys(old.sessions + same[0].sessions))
            whole = old._replace(
                at=min(old.at, same[0].at), until=min(old.until, same[0].until), sessions=sessions
            )
            cut_offs[cut_offs.index(same[0])] = whole
        elif not between(work, old.at + IN_FLIGHT_SECONDS, old.until - 1):
            cut_offs.append(old)
    return sorted(cut_offs, key=when)


def locked_out_seconds(cut_offs: list[CutOff], since: float, now: float) -> float:
    """Time under two limits at once counts once. `cut_offs` are in time order."""
    seconds = 0.0
    counted_until = since
    for cut_off in cut_offs:
        until = min(cut_off.until, now)
        seconds += max(0, until - max(cut_off.at, counted_until))
        counted_until = max(counted_until, until)
    return seconds


def first_full(readings: list[Reading]) -> list[Rejection]:
    """A full window would reject any request, whether or not one was sent."""
    stops = []
    latest_reset: dict[str, float] = {}
    for reading in readings:
        is_known = same_window(reading.resets_at, latest_reset.get(reading.window, 0))
        if reading.used >= FULL and reading.at < reading.resets_at and not is_known:
            stops.append(Rejection(reading.at, reading.session, reading.window, reading.resets_at))
            latest_reset[reading.window] = reading.resets_at
    return stops


def _work_resumed_at(stop: Rejection, work: list[Response]) -> float | None:
    before_reset = between(work, stop.at + IN_FLIGHT_SECONDS, stop.resets_at)
    if before_reset:
        return before_reset[0].at
    return None
