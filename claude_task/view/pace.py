"""The week's pace, in words."""

from claude_task.model.limits.limit import DAY, WEEK
from claude_task.model.limits.pace import Pace
from claude_task.view.numbers import amount, clock, day_name
from claude_task.view.text import say


def status_rows(pace: Pace, now: float) -> list[tuple[str, str]]:
    so_far = say(
        "pace.so_far", today=_percent(pace.today), per_day=_percent(pace.per_day), even=_percent(pace.even)
    )
    end = say(
        "pace.end",
        expected=_percent(pace.end.expected),
        low=_percent(pace.end.low),
        high=_percent(pace.end.high),
    )
    rows = [("label.pace", so_far), ("label.week_end", end)]
    warning = pace_warning(pace, now)
    if warning:
        rows.append(("label.week", warning))
    return rows


def estimate_rows(pace: Pace | None, now: float) -> list[tuple[str, str]]:
    """Claude pays to read it, so unused allowance is named only on the last day."""
    if pace and (pace.end.runs_out_at or (pace.expiring and pace.resets_at - now <= DAY)):
        return [("label.week", pace_warning(pace, now))]
    return []


def daily_notice(pace: Pace, now: float) -> str:
    return say("pace.notice", warning=pace_warning(pace, now))


def pace_warning(pace: Pace, now: float) -> str:
    reset = clock(pace.resets_at, now)
    if pace.end.runs_out_at:
        day = day_name(pace.end.runs_out_at, now)
        return say("pace.runs_out", day=day, per_day=_percent(pace.per_day), time=reset)
    if pace.expiring:
        return say("pace.expiring", unused=_percent(pace.expiring), time=reset)
    return ""


def _percent(points: float) -> str:
    return amount(WEEK._replace(decimals=0), points)
