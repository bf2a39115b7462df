"""The dates that a section covers. They differ, since the days' totals outlast the transcripts."""

import time
from datetime import date

from claude_task.reports.usage import Report
from claude_task.view.findings import dates, day
from claude_task.view.text import say


def period(report: Report) -> str:
    return dates(report.since, report.now, report.now)


def spend_dates(report: Report) -> str:
    return dates(max(report.since, report.kept[0].start), report.now, report.now)


def detail_dates(report: Report) -> str:
    """Of the transcripts that are left, if any are."""
    if not report.detail.sums:
        return ""
    return dates(report.detail.since, report.now, report.now)


def day_name(at: float, now: float) -> str:
    return say("page.day", weekday=say(f"day.{time.localtime(at).tm_wday}"), day=day(at, now))


def date_name(of: date, now: float) -> str:
    noon = time.mktime((of.year, of.month, of.day, 12, 0, 0, 0, 0, -1))
    return day_name(noon, now)
