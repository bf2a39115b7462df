"""Spend by day and model, as stacked bars."""

from collections import defaultdict
from datetime import date, timedelta
from math import ceil, floor, log10
from xml.etree.ElementTree import Element

from claude_task.reports.usage import Report
from claude_task.view.numbers import dollars
from claude_task.view.page.dates import spend_dates
from claude_task.view.page.markup import (
    chart,
    fold,
    gridline,
    heading,
    legend,
    percent,
    tag,
    tick,
    together,
    tooltip,
)
from claude_task.view.page.tables import table
from claude_task.view.text import say

COLOURS = 5  # as many as style.css has; any more models share the last
MOST_BARS = 92  # more would be too thin on a phone
FEWEST_BARS = 7
MOST_TICKS = 4
BAR_SHARE = 0.8  # of its slot

type Stack = dict[int, float]  # dollars, by colour


def spend_section(report: Report, full: bool) -> Element:
    by_model = report.breakdown.by["model"]
    models = sorted(by_model, key=lambda model: by_model[model].usd, reverse=True)
    names = [model.removeprefix("claude-") for model in models]
    if len(names) > COLOURS:
        names[COLOURS - 1 :] = [say("report.others", n=len(names) - COLOURS + 1)]

    days = _calendar(report)
    unit = "month"
    if len(days) <= MOST_BARS:
        unit = "day"
    elif len(days) <= 7 * MOST_BARS:
        unit = "week"
    bar_of = {day.isoformat(): _bar_name(day, unit) for day in days}
    stacks = _stacks(report, bar_of, models)

    title = say(f"page.spend.{unit}")
    keys = legend({f"model{colour}": name for colour, name in enumerate(names)})
    drawn = chart(say("page.chart", title=title), "axes", *_bars(stacks, names), *_ticks(list(stacks), unit))
    values = fold([say("page.values")], _values(stacks, names, unit), css="values", is_open=full)
    return tag("section", together(heading(title, spend_dates(report)), keys, drawn), values)


def _calendar(report: Report) -> list[date]:
    """With the days that had no spend."""
    spent_on = list(report.breakdown.by["day"])
    last = max(date.fromisoformat(spent_on[-1]), date.fromtimestamp(report.now))
    first = min(date.fromisoformat(spent_on[0]), last - timedelta(days=FEWEST_BARS - 1))
    return [first + timedelta(days=offset) for offset in range((last - first).days + 1)]


def _bar_name(day: date, unit: str) -> str:
    if unit == "month":
        return day.isoformat()[: len("yyyy-mm")]
    if unit == "week":
        monday = day - timedelta(days=day.weekday())
        return say("report.dates", start=monday, end=f"{monday + timedelta(days=6):%m-%d}")
    return day.isoformat()


def _stacks(report: Report, bar_of: dict[str, str], models: list[str]) -> dict[str, Stack]:
    colour_of = {model: min(rank, COLOURS - 1) for rank, model in enumerate(models)}
    stacks: dict[str, Stack] = {bar: defaultdict(float) for bar in bar_of.values()}
    for day, items in report.breakdown.items_by_day.items():
        stack = stacks[bar_of[day]]
        for item in items:
            stack[colour_of[item.model]] += item.usd
    return stacks


def _values(stacks: dict[str, Stack], names: list[str], unit: str) -> Element:
    """The models share a cell, since a column for each would not fit a phone."""
    rows = []
    for bar, stack in stacks.items():
        if stack:
            parts = [f"{names[colour]} {dollars(usd)}" for colour, usd in sorted(stack.items())]
            rows.append([bar, say("comma").join(parts), dollars(sum(stack.values()))])
    return table(say(f"page.spend.columns.{unit}").split("|"), rows, css="wordy")


def _bars(stacks: dict[str, Stack], names: list[str]) -> list[Element]:
    highest = max(sum(stack.values()) for stack in stacks.values()) or 1
    step = _round_step(highest)
    steps = ceil(highest / step)
    marks = []
    for line in range(steps + 1):
        marks.append(gridline(line / steps, dollars(line * step).removesuffix(".00")))
    for slot, (bar_name, stack) in enumerate(stacks.items()):
        reached = 0.0
        for colour, usd in sorted(stack.items()):
            height = usd / (steps * step)
            reached += height
            bar = tag(
                "rect",
                tooltip(f"{bar_name} {names[colour]}: {dollars(usd)}"),
                css=f"model{colour}",
                x=percent((slot + (1 - BAR_SHARE) / 2) / len(stacks)),
                y=percent(1 - reached),
                width=percent(BAR_SHARE / len(stacks)),
                height=percent(height),
            )
            marks.append(bar)
    return marks


def _round_step(highest: float) -> float:
    """1, 2 or 5 times a power of ten, giving five gridlines at most. Never under a cent."""
    power = 10.0 ** max(-2, floor(log10(highest)) - 1)
    for factor in (1, 2, 5, 10):
        if highest <= 5 * factor * power:
            return factor * power
    return 20 * power


def _ticks(bars: list[str], unit: str) -> list[Element]:
    every = ceil(len(bars) / MOST_TICKS)
    ticks = []
    for slot in range(0, len(bars), every):
        label = bars[slot][-len("mm-dd") :] if unit == "day" else bars[slot][: len("yyyy-mm")]
        ticks.append(tick((slot + 0.5) / len(bars), label))
    return ticks
