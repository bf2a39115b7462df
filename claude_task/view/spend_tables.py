"""The tables of `report`, as rows that the text and the page share."""

import time
from typing import NamedTuple

from claude_task.model.cost.cost import Cost, added
from claude_task.model.limits.limit import FIVE_HOURS
from claude_task.reports.audit import return_cost
from claude_task.reports.usage import Report
from claude_task.reports.windows import Window
from claude_task.view.findings import moment, session_name
from claude_task.view.numbers import exact
from claude_task.view.text import plain, say, width

MAIN_TABLES = ("session", "window", "project", "model")
PATH_CELLS = 36


class Row(NamedTuple):
    label: str
    cost: Cost
    is_the_rest: bool = False


def rows_of(report: Report, dimension: str, most: int | None = None) -> list[Row]:
    """All, or at most `most`, of which the last adds up those that do not fit."""
    ranked = _ranked(report, dimension)
    shown = ranked
    if most and len(ranked) > most:
        shown = ranked[: most - 1]
    rows = [Row(_label(report, dimension, subject), cost) for subject, cost in shown]
    rest = [cost for _, cost in ranked[len(shown) :]]
    if rest:
        rows.append(the_rest(rest))
    return rows


def the_rest(costs: list[Cost]) -> Row:
    return Row(say("report.others", n=f"{len(costs):,}"), added(costs), is_the_rest=True)


def units(report: Report) -> list[str]:
    """The headings of a row's two figures."""
    if report.points(Cost()) is None:
        return [say("report.cost"), ""]
    return [say("report.cost"), say("report.week")]


def bar_shares(rows: list[Row]) -> list[float]:
    """The rest gets no bar, which would dwarf the others."""
    amounts = []
    for row in rows:
        if row.is_the_rest:
            amounts.append(0.0)
        else:
            amounts.append(row.cost.usd)
    greatest = max(amounts, default=0) or 1
    return [usd / greatest for usd in amounts]


def _ranked(report: Report, dimension: str) -> list[tuple[str | Window, Cost]]:
    if dimension == "window":
        return sorted(report.detail.windows, key=lambda row: row[1].usd, reverse=True)
    costs = dict(report.detail.sessions if dimension == "session" else report.breakdown.by[dimension])
    if dimension == "day":
        return list(reversed(costs.items()))
    if dimension == "role":
        returns = return_cost(report.detail.audit)
        if returns.usd:
            costs["main"] = costs["main"].minus(returns)
            costs["returns"] = returns
    return sorted(costs.items(), key=lambda row: row[1].usd, reverse=True)


def _label(report: Report, dimension: str, subject: str | Window) -> str:
    if isinstance(subject, Window):
        return _window_label(subject, report.now)
    if dimension == "session":
        return session_name(report, subject)
    if dimension in ("kind", "role"):
        return say(f"report.row.{subject}", tokens=report.breakdown.tokens.get(subject))
    return path_tail(subject)


def _window_label(window: Window, now: float) -> str:
    span = moment(window.started_at, now) + time.strftime("-%H:%M", time.localtime(window.resets_at))
    if window.used is None:
        return f"~{span}"
    return say("report.window.used", span=span, percent=exact(FIVE_HOURS, window.used))


def path_tail(path: str) -> str:
    """Projects differ at the end of their paths."""
    path = plain(path)
    if width(path) <= PATH_CELLS:
        return path or "?"
    path = path[-4 * PATH_CELLS :]  # so that a very long path takes no longer
    while width(path) >= PATH_CELLS:
        path = path[1:]
    return "…" + path
