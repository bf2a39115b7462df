"""The week's pace, as `status` and the estimate give it."""

from dataclasses import dataclass
from typing import Annotated

from claude_task.model.limits.pace import Pace
from claude_task.view.results.base import About


@dataclass(kw_only=True)
class WeekEnd:
    expected: Annotated[float, About("Percent expected to be used at the reset.")]
    low: Annotated[float, About("The low end of an 80% range.")]
    high: Annotated[float, About("The high end of an 80% range.")]


@dataclass(kw_only=True)
class WeekPace:
    even: Annotated[float, About("The percent at which an even pace would stand now.")]
    per_day: Annotated[float, About("The points left, over the days left (at least one).")]
    today: Annotated[float, About("Points used since local midnight.")]
    end: Annotated[WeekEnd, About("Where the week is likely to end.")]
    runs_out_at: Annotated[int | None, About("When it is expected to fill, in epoch seconds; null if not.")]
    expiring: Annotated[float | None, About("Points about to expire unused; null if few, or not soon.")]


def week_pace(pace: Pace | None) -> WeekPace | None:
    if pace is None:
        return None
    runs_out_at = None
    if pace.end.runs_out_at:
        runs_out_at = round(pace.end.runs_out_at)
    return WeekPace(
        even=pace.even,
        per_day=pace.per_day,
        today=pace.today,
        end=WeekEnd(expected=pace.end.expected, low=pace.end.low, high=pace.end.high),
        runs_out_at=runs_out_at,
        expiring=pace.expiring,
    )
