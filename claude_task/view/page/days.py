"""Each day, which opens to its projects, sessions and tasks."""

from collections import defaultdict
from datetime import date
from itertools import groupby
from xml.etree.ElementTree import Element

from claude_task.model.cost.cost import Cost, added
from claude_task.model.cost.responses import Response
from claude_task.model.task.outcome import Outcome
from claude_task.reports.breakdown import Item
from claude_task.reports.usage import Report
from claude_task.view.findings import session_name
from claude_task.view.numbers import dollars
from claude_task.view.page.dates import date_name, spend_dates
from claude_task.view.page.markup import fold, heading, note, tag
from claude_task.view.page.tables import Cell, cost_cells, cost_table, split, table, task_cell
from claude_task.view.spend_tables import Row, path_tail, the_rest, units
from claude_task.view.text import say

MOST_IN_SIGHT = 8
MOST_THAT_OPEN = 92  # years of them would be megabytes, so that takes --full


def days_section(report: Report, settled: list[Outcome], full: bool) -> Element:
    days = _Days(report, settled, full)
    recent, earlier = days.dates, []
    if not full:
        recent, earlier = days.dates[:MOST_THAT_OPEN], days.dates[MOST_THAT_OPEN:]
    shown, rest = split(recent, MOST_IN_SIGHT)

    titles = tag("div", *[tag("span", text=unit) for unit in units(report) if unit], css="units")
    section = tag(
        "section", heading(say("page.days"), spend_dates(report)), note(say("page.days.how")), titles
    )
    section.extend([days.day(day) for day in shown])
    if rest:
        summary = cost_cells(report, the_rest([days.cost(day) for day in rest + earlier]))
        others = fold(summary, *map(days.day, rest), css="others", is_open=full)
        if earlier:
            others.append(note(say("page.days.months")))
        for month, its_days in groupby(earlier, key=lambda day: day[: len("yyyy-mm")]):
            others.append(days.month(month, list(its_days)))
        section.append(others)
    return section


class _Days:
    def __init__(self, report: Report, settled: list[Outcome], full: bool) -> None:
        self._report = report
        self._full = full
        self._items = report.breakdown.items_by_day
        self._sums: dict[str, list[Response]] = defaultdict(list)
        for part in report.detail.sums:
            self._sums[part.date].append(part.total)
        self._tasks: dict[str, list[Outcome]] = defaultdict(list)
        for task in settled:
            self._tasks[date.fromtimestamp(max(task.started_at, report.since)).isoformat()].append(task)
        self.dates = sorted({*self._items, *self._tasks}, reverse=True)

    def cost(self, day: str) -> Cost:
        return self._report.breakdown.by["day"].get(day) or Cost()

    def day(self, day: str) -> Element:
        parts = []
        if self._items.get(day):
            parts += [self._projects([day]), self._sessions(day)]
        if self._tasks[day]:
            cells = [self._task_cells(task) for task in self._tasks[day]]
            parts.append(table(say("page.day.tasks").split("|"), cells))
        return self._fold(self._row(day), parts)

    def month(self, month: str, days: list[str]) -> Element:
        rows = [self._row(day) for day in days]
        each_day = cost_table(self._report, "day", rows, self._full)
        return self._fold(Row(month, added(row.cost for row in rows)), [self._projects(days), each_day])

    def _row(self, day: str) -> Row:
        return Row(date_name(date.fromisoformat(day), self._report.now), self.cost(day))

    def _fold(self, row: Row, parts: list[Element]) -> Element:
        return fold(cost_cells(self._report, row), tag("div", *parts, css="columns"), css="day")

    def _projects(self, days: list[str]) -> Element:
        by_project: dict[str, list[Item]] = defaultdict(list)
        for day in days:
            for item in self._items.get(day, []):
                by_project[item.project].append(item)
        rows = [Row(path_tail(project), added(items)) for project, items in by_project.items()]
        return self._ranked("project", rows)

    def _sessions(self, day: str) -> Element:
        costs: dict[str, Cost] = defaultdict(Cost)
        for total in self._sums[day]:
            costs[total.session] = costs[total.session].plus(self._report.tariff.batch([total]))
        if not costs:
            return note(say("page.day.no_sessions"))
        rows = [Row(session_name(self._report, session), cost) for session, cost in costs.items()]
        return self._ranked("session", rows)

    def _ranked(self, dimension: str, rows: list[Row]) -> Element:
        rows.sort(key=lambda row: row.cost.usd, reverse=True)
        return cost_table(self._report, dimension, rows, self._full)

    def _task_cells(self, task: Outcome) -> list[Cell]:
        name, whereabouts = task_cell(task, self._report.now)
        if task.fate != "finished":  # or its cost would pass for that of the whole work
            whereabouts += say("comma") + say(f"past.{task.fate}")
        actual = "-" if task.actual.usd is None else dollars(task.actual.usd)
        return [(name, whereabouts), dollars(task.quote.usd), actual]
