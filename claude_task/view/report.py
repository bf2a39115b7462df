"""`report`, as text."""

from claude_task.model.cost.load import Cost, added
from claude_task.model.limits.limit import WEEK
from claude_task.reports.audit import return_cost
from claude_task.reports.usage import Report
from claude_task.view import audit
from claude_task.view.layout import bar, pad, table
from claude_task.view.numbers import amount, dollars
from claude_task.view.text import plain, say, width

MOST_ROWS = 8
MOST_DAYS = 31
LABEL_CELLS = 32
BAR_CELLS = 20

Row = tuple[str, Cost]  # a label and its cost


def as_text(report: Report) -> list[str]:
    lines = _summary(report)
    for dimension in report.breakdown.by:
        title = say(f"report.by.{dimension}")
        lines += ["", *_cost_table(report, title, _rows(report, dimension), BAR_CELLS)]
    lines += ["", *audit.as_text(report.audit)]
    if report.savings:
        rows = []
        for rank, saving in enumerate(report.savings, start=1):
            advice = say(f"saving.{saving.change}")
            rows.append((f"{rank}. {advice}", saving.saved))
        lines += ["", *_cost_table(report, say("saving.title"), rows, bar_cells=0)]
    return lines


def _summary(report: Report) -> list[str]:
    total = report.breakdown.total
    period = say("report.all")
    if report.days:
        period = say("report.days", days=report.days)
    responses = f"{report.breakdown.responses:,}"
    lines = [say("report.title", period=period, usd=dollars(total.usd), responses=responses)]
    if report.weekly_rate:
        lines.append(say("report.weeks", percent=_share_of_week(report, total)))
    else:
        lines.append(say("report.no_rate"))
    if report.billed_usd:
        lines.append(say("report.billed", usd=dollars(report.billed_usd)))
    lines += apart(report)
    if report.guessed_prices:
        lines.append(say("note.guessed", models=", ".join(report.guessed_prices)))
    return lines


def apart(report: Report) -> list[str]:
    if not report.apart:
        return []
    responses = f"{sum(report.apart.values()):,}"
    return [say("report.apart", responses=responses, models=", ".join(sorted(report.apart)))]


def _rows(report: Report, dimension: str) -> list[Row]:
    costs = dict(report.breakdown.by[dimension])
    if dimension == "day":
        newest_first = list(reversed(costs.items()))
        return _folded(newest_first, MOST_DAYS)
    if dimension == "role":
        returns = return_cost(report.audit)
        if returns.usd:
            costs["main"] = costs["main"].minus(returns)
            costs["returns"] = returns
    rows = []
    for name in sorted(costs, key=lambda name: costs[name].usd, reverse=True):
        if dimension in ("kind", "role"):
            label = say(f"report.row.{name}", tokens=report.breakdown.tokens.get(name))
        else:
            label = _tail(plain(name))
        rows.append((label, costs[name]))
    return _folded(rows, MOST_ROWS)


def _folded(rows: list[Row], most: int) -> list[Row]:
    """At most `most` rows, of which the last adds up those that do not fit."""
    if len(rows) <= most:
        return rows
    rest = [cost for _, cost in rows[most - 1 :]]
    return [*rows[: most - 1], (say("report.others", n=len(rest)), added(rest))]


def _tail(path: str) -> str:
    """Projects differ at the end of their paths."""
    if width(path) <= LABEL_CELLS:
        return path or "?"
    while width(path) >= LABEL_CELLS:
        path = path[1:]
    return "…" + path


def _share_of_week(report: Report, cost: Cost) -> str:
    if not report.weekly_rate:
        return ""
    return amount(WEEK, report.weekly_rate * cost.load)


def _cost_table(report: Report, title: str, rows: list[Row], bar_cells: int) -> list[str]:
    week_heading = ""
    if report.weekly_rate:
        week_heading = say("report.week")
    heading = [pad(title, LABEL_CELLS), say("report.cost").rjust(10), week_heading, ""]
    greatest_usd = max(cost.usd for _, cost in rows) or 1
    body = []
    for label, cost in rows:
        cost_bar = bar(cost.usd / greatest_usd, bar_cells)
        body.append([label, dollars(cost.usd), _share_of_week(report, cost), cost_bar])
    return table(heading, body, left=(0, 3))
