"""Forecast against actual, a dot for each task."""

from math import ceil, floor, log10
from xml.etree.ElementTree import Element

from claude_task.model.task.outcome import Outcome
from claude_task.reports.score import score
from claude_task.reports.usage import Report
from claude_task.view.findings import dates
from claude_task.view.numbers import count, dollars
from claude_task.view.page.dates import period
from claude_task.view.page.markup import (
    chart,
    fold,
    gridline,
    heading,
    legend,
    note,
    percent,
    tag,
    tick,
    together,
    tooltip,
)
from claude_task.view.page.tables import Cell, split, table, task_cell, task_name
from claude_task.view.text import say

LEAST_USD = 0.01  # where the axes begin at the lowest
MOST_MISSES = 6
MOST_DOTS = 500  # more would be a blot, and years of them would be megabytes


def forecasts_section(report: Report, settled: list[Outcome], full: bool) -> Element:
    title = say("page.forecasts")
    # Work that was broken off under its bad case says nothing about its forecast.
    comparable = [task for task in settled if task.bad_case_held is not None and task.actual.usd]
    if not comparable:
        return tag("section", heading(title, period(report)), note(say("page.forecasts.none")))
    tasks = comparable[-MOST_DOTS:]
    words = [_score(settled), note(say("page.bad_case"))]
    if len(tasks) < len(comparable):
        shown = dates(tasks[0].started_at, tasks[-1].ended_at, report.now)
        words.append(note(say("page.forecasts.latest", tasks=count("tasks", len(tasks)), dates=shown)))

    keys = legend({name: say(f"page.key.{name}") for name in ("held", "missed", "exact")})
    drawn = chart(say("page.chart", title=title), "axes titled", *_marks(tasks))
    top = together(heading(title, period(report)), *words, keys, drawn)
    every_dot = table(say("page.tasks").split("|"), [_cells(task, report.now) for task in tasks], css="tasks")
    values = fold([say("page.values")], every_dot, css="values", is_open=full)
    return tag("section", tag("div", top, _misses(tasks, report.now, full), css="columns"), values)


def _score(settled: list[Outcome]) -> Element:
    scored = score(settled)
    share = f"{scored.held / scored.tasks:.0%}"
    return tag(
        "p", text=say("history.held", held=scored.held, tasks=count("tasks", scored.tasks), share=share)
    )


def _marks(tasks: list[Outcome]) -> list[Element]:
    """Both axes are logarithmic, so the same ratio is the same distance from the diagonal."""
    powers = []
    for task in tasks:
        powers += [_power(task.quote.usd), _power(_actual(task))]
    lowest = floor(min(powers))
    decades = max(1, ceil(max(powers)) - lowest)

    marks = []
    for decade in range(decades + 1):
        label = dollars(10.0 ** (lowest + decade)).removesuffix(".00")
        marks += [gridline(decade / decades, label), tick(decade / decades, label)]
    marks.append(tag("line", css="exact", x1=0, y1="100%", x2="100%", y2=0))
    marks.append(tag("text", text=say("page.axis.actual"), x=0, y=-8))
    marks.append(tag("text", text=say("page.axis.forecast"), css="end", x="100%", y="100%", dy=32))
    for task in tasks:
        css = "missed"
        if task.bad_case_held:
            css = "held"
        forecast, actual = dollars(task.quote.usd), dollars(_actual(task))
        dot = tag(
            "circle",
            tooltip(say("page.task", task=task_name(task), forecast=forecast, actual=actual)),
            css=css,
            cx=percent((_power(task.quote.usd) - lowest) / decades),
            cy=percent(1 - (_power(_actual(task)) - lowest) / decades),
            r=4,
        )
        marks.append(dot)
    return marks


def _misses(tasks: list[Outcome], now: float, full: bool) -> Element:
    """Those that the chart marks, by how far they passed their bad case."""
    missed = [task for task in tasks if not task.bad_case_held]
    if not missed:
        return note(say("page.misses.none"))
    missed.sort(key=lambda task: task.quote.usd_high - _actual(task))
    titles = say("page.misses").split("|")
    shown, rest = split([_cells(task, now) for task in missed], MOST_MISSES)
    misses = tag("div", table(titles, shown, css="tasks"), css="misses")
    if rest:
        others = say("report.others", n=len(rest))
        misses.append(fold([others], table(titles, rest, css="tasks"), css="others", is_open=full))
    return misses


def _cells(task: Outcome, now: float) -> list[Cell]:
    return [task_cell(task, now), *map(dollars, (task.quote.usd, task.quote.usd_high, _actual(task)))]


def _actual(task: Outcome) -> float:
    return task.actual.usd or 0


def _power(usd: float) -> float:
    return log10(max(LEAST_USD, usd))
