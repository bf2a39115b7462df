"""Spend by day and model, as stacked bars."""

from collections import defaultdict
from datetime import date, timedelta
from math import ceil, floor, log10
from xml.etree.ElementTree import Element

from claude_task.reports.usage import Report
from claude_task.view.numbers import dollars
from claude_task.view.page.markup import chart, gridline, legend, percent, tag, tick, tooltip
from claude_task.view.text import say

COLOURS = 5  # as many as style.css has; any more models share the last
MOST_DAILY_BARS = 92  # more would be too thin on a phone
FEWEST_BARS = 7
MOST_TICKS = 4
BAR_SHARE = 0.8  # of its slot

Stack = dict[int, float]  # dollars, by colour


def spend_section(report: Report) -> Element:
    days = [date.fromisoformat(day) for day in report.breakdown.by["day"]]
    last = max(days[-1], date.fromtimestamp(report.now))
    first = min(days[0], last - timedelta(days=FEWEST_BARS - 1))
    title = say("page.spend.day")
    days_per_bar = 1
    if (last - first).days >= MOST_DAILY_BARS:
        title = say("page.spend.week")
        days_per_bar = 7
        first -= timedelta(days=first.weekday())

    by_model = report.breakdown.by["model"]
    models = sorted(by_model, key=lambda model: by_model[model].usd, reverse=True)
    stacks: dict[date, Stack] = {}
    for offset in range(0, (last - first).days + 1, days_per_bar):
        stacks[first + timedelta(days=offset)] = defaultdict(float)
    for day in report.kept:
        offset = (date.fromisoformat(day.date) - first).days
        bar = first + timedelta(days=offset - offset % days_per_bar)
        for row in day.rows:
            colour = min(models.index(report.pricer.model(row.terms)), COLOURS - 1)
            stacks[bar][colour] += report.pricer.cost([row]).usd

    names = [model.removeprefix("claude-") for model in models]
    if len(names) > COLOURS:
        names[COLOURS - 1 :] = [say("report.others", n=len(names) - COLOURS + 1)]
    keys = legend({f"model{colour}": name for colour, name in enumerate(names)})
    marks = _bars(stacks, names) + _ticks(list(stacks), with_year=days_per_bar > 1)
    return tag("section", tag("h2", text=title), keys, chart(title, "axes", *marks))


def _bars(stacks: dict[date, Stack], names: list[str]) -> list[Element]:
    highest = max(sum(stack.values()) for stack in stacks.values()) or 1
    step = _round_step(highest)
    steps = ceil(highest / step)
    marks = []
    for line in range(steps + 1):
        marks.append(gridline(line / steps, dollars(line * step).removesuffix(".00")))
    for slot, (day, stack) in enumerate(stacks.items()):
        reached = 0.0
        for colour, usd in sorted(stack.items()):
            height = usd / (steps * step)
            reached += height
            bar = tag(
                "rect",
                tooltip(f"{day} {names[colour]}: {dollars(usd)}"),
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


def _ticks(days: list[date], with_year: bool) -> list[Element]:
    pattern = "%m-%d"
    if with_year:
        pattern = "%Y-%m"
    every = ceil(len(days) / MOST_TICKS)
    ticks = []
    for slot in range(0, len(days), every):
        ticks.append(tick((slot + 0.5) / len(days), days[slot].strftime(pattern)))
    return ticks
