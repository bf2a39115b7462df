"""Each week's outcome, which outlives its readings. Every account has its own file."""

from typing import NamedTuple

import msgspec

from claude_task.model.limits.limit import WEEK
from claude_task.model.limits.readings import Reading
from claude_task.model.limits.weeks import Week, by_week, ended_weeks
from claude_task.store import files, readings
from claude_task.store.home import Home

FILE = "weeks.jsonl"
KEPT_ANYWAY_AFTER = 3 * WEEK.seconds  # with no later reading; sooner than any reading is pruned


class Weeks(NamedTuple):
    kept: list[Week]
    logged: list[list[Reading]]  # the readings of each week after those


def load_weeks(home: Home, now: float) -> Weeks:
    by_reset = {}
    for week in files.load_lines(home.file(FILE), _week, "week"):
        if week.resets_at <= now:  # or else the clock was wrong
            by_reset[week.resets_at] = week
    kept = [by_reset[resets_at] for resets_at in sorted(by_reset)]
    logged = readings.logged_after(home, max(by_reset, default=0))
    return Weeks(kept, by_week(logged, now))


def keep_ended_weeks(home: Home, now: float) -> None:
    """The last week waits for the next one's first reading, which tells whether it was seen to its end."""
    logged = load_weeks(home, now).logged
    for week in ended_weeks(logged, now):
        is_followed = week.resets_at < logged[-1][-1].resets_at
        if is_followed or now - week.resets_at > KEPT_ANYWAY_AFTER:
            files.append(home.file(FILE), files.encode(msgspec.to_builtins(week)))


def count_unreadable(home: Home) -> dict[str, int]:
    return files.count_unreadable_in(home.file(FILE), _week, "week")


def _week(fields: files.Fields) -> Week:
    return msgspec.convert(fields, Week)
