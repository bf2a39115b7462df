"""Forecast against actual, a dot for each task."""

from math import ceil, floor, log10
from xml.etree.ElementTree import Element

from claude_task.model.task.outcome import Outcome
from claude_task.reports.score import score
from claude_task.view.numbers import count, dollars
from claude_task.view.page.markup import chart, gridline, legend, note, percent, table, tag, tick, tooltip
from claude_task.view.text import plain, say, shorten

LEAST_USD = 0.01  # where the axes begin at the lowest
MOST_MISSES = 5
TASK_CELLS = 80


def forecasts_section(settled: list[Outcome]) -> Element:
    title = say("page.forecasts")
    section = tag("section", tag("h2", text=title))
    # Work that was broken off under its bad case says nothing about its forecast.
    tasks = [task for task in settled if task.bad_case_held is not None and task.actual.usd]
    if not tasks:
        section.append(note(say("page.forecasts.none")))
        return section
    scored = score(settled)
    share = f"{scored.held / scored.tasks:.0%}"
    section.append(
        tag("p", text=say("history.held", held=scored.held, tasks=count("tasks", scored.tasks), share=share))
    )
    section.append(legend({name: say(f"page.key.{name}") for name in ("held", "missed", "exact")}))
    section.append(tag("div", chart(title, "axes titled", *_marks(tasks)), *_misses(tasks), css="columns"))
    return section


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
        name, forecast, actual = _cells(task)
        dot = tag(
            "circle",
            tooltip(say("page.task", task=name, forecast=forecast, actual=actual)),
            css=css,
            cx=percent((_power(task.quote.usd) - lowest) / decades),
            cy=percent(1 - (_power(_actual(task)) - lowest) / decades),
            r=4,
        )
        marks.append(dot)
    return marks


def _misses(tasks: list[Outcome]) -> list[Element]:
    over = [task for task in tasks if _actual(task) > task.quote.usd]
    if not over:
        return []
    over.sort(key=lambda task: task.quote.usd - _actual(task))
    return [table(say("page.misses").split("|"), [_cells(task) for task in over[:MOST_MISSES]])]


def _cells(task: Outcome) -> list[str]:
    name = shorten(plain(task.request.description), TASK_CELLS)
    return [name, dollars(task.quote.usd), dollars(_actual(task))]


def _actual(task: Outcome) -> float:
    return task.actual.usd or 0


def _power(usd: float) -> float:
    return log10(max(LEAST_USD, usd))
