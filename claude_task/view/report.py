"""`report`, as text and as JSON."""

from typing import Any

from msgspec import to_builtins

from claude_task.model.cost.load import Cost, added
from claude_task.reports.audit import Audit, TurnGroup, return_cost
from claude_task.reports.usage import Report
from claude_task.view.layout import bar, pad, table
from claude_task.view.text import dollars, percent, plain, say, width

MOST_ROWS, MOST_DAYS = 8, 31
LABEL_CELLS, BAR_CELLS = 32, 20


def as_text(report: Report) -> list[str]:
    total = report.breakdown.total
    period = say("report.days", days=report.days) if report.days else say("report.all")
    lines = [
        say(
            "report.title", period=period, usd=dollars(total.usd), responses=f"{report.breakdown.responses:,}"
        )
    ]
    lines.append(
        say("report.weeks", percent=_week(report, total)) if report.weekly_rate else say("report.no_rate")
    )
    if report.guessed_prices:
        lines.append(say("note.guessed", models=", ".join(report.guessed_prices)))
    for name in report.breakdown.by:
        lines += ["", *_costs(report, say(f"report.by.{name}"), _rows(report, name))]
    lines += ["", *_audit(report.audit)]
    if report.savings:
        rows = [
            (f"{n}. {say(f'saving.{saving.change}')}", saving.saved)
            for n, saving in enumerate(report.savings, 1)
        ]
        lines += ["", *_costs(report, say("saving.title"), rows, bars=False)]
    return lines


def as_json(report: Report) -> dict[str, Any]:
    def cost(value: Cost) -> dict[str, float | None]:
        return {"usd": value.usd, "weekly_percent": report.weekly_rate and report.weekly_rate * value.load}

    def group(turns: TurnGroup) -> dict[str, Any]:
        counts = {"count": turns.count, "median_rewritten": turns.median_rewritten}
        return counts | cost(turns.cost) | {"rewriting_usd": turns.rewriting.usd}

    breakdown, audit = report.breakdown, report.audit
    return {
        "days": report.days,
        "totals": {"responses": breakdown.responses, **breakdown.tokens, **cost(breakdown.total)},
        **{
            f"by_{name}": {row: cost(value) for row, value in rows.items()}
            for name, rows in breakdown.by.items()
        },
        "return_cost": cost(return_cost(audit)),
        "audit": {
            "after": {cause: group(turns) for cause, turns in audit.after.items()},
            "switches_to": {model: group(turns) for model, turns in audit.switches_to.items()},
            "subagent_calls": audit.calls,
            "subagent_calls_without_model": audit.calls_without_model,
            "subagent_start_ups": to_builtins(audit.start_ups),
        },
        "savings": [{"change": saving.change} | cost(saving.saved) for saving in report.savings],
        "guessed_prices": report.guessed_prices,
    }


def _rows(report: Report, name: str) -> list[tuple[str, Cost]]:
    rows = dict(report.breakdown.by[name])
    if name == "day":
        return _folded(list(rows.items())[::-1], MOST_DAYS)
    if name == "role" and (returns := return_cost(report.audit)).usd:
        rows |= {"main": rows["main"].minus(returns), "returns": returns}
    ranked = sorted(rows.items(), key=lambda row: -row[1].usd)
    named = [
        (
            say(f"report.row.{row}", tokens=report.breakdown.tokens.get(row))
            if name in ("kind", "role")
            else _tail(plain(row)),
            cost,
        )
        for row, cost in ranked
    ]
    return _folded(named, MOST_ROWS)


def _folded(rows: list[tuple[str, Cost]], most: int) -> list[tuple[str, Cost]]:
    rest = [cost for _, cost in rows[most - 1 :]]
    return (
        rows if len(rows) <= most else [*rows[: most - 1], (say("report.others", n=len(rest)), added(rest))]
    )


def _tail(path: str) -> str:
    """Projects differ at the end of their paths."""
    if width(path) <= LABEL_CELLS:
        return path or "?"
    return "…" + next(path[n:] for n in range(len(path)) if width(path[n:]) < LABEL_CELLS)


def _week(report: Report, cost: Cost) -> str:
    return percent("seven_day", report.weekly_rate * cost.load) if report.weekly_rate else ""


def _costs(report: Report, title: str, rows: list[tuple[str, Cost]], bars: bool = True) -> list[str]:
    most = max(cost.usd for _, cost in rows) or 1
    heading = [
        pad(title, LABEL_CELLS),
        f"{say('report.cost'):>10}",
        say("report.week") if report.weekly_rate else "",
        "",
    ]
    cells = [
        [label, dollars(cost.usd), _week(report, cost), bar(bars * cost.usd / most, BAR_CELLS)]
        for label, cost in rows
    ]
    return table(heading, cells, left=(0, 3))


def _audit(audit: Audit) -> list[str]:
    groups = [(say(f"audit.{cause}"), turns) for cause, turns in audit.after.items()]
    groups += [
        (say("audit.switch_to", model=m.removeprefix("claude-")), turns)
        for m, turns in audit.switches_to.items()
    ]
    lines = table(say("audit.columns").split("|"), [[label, *_turn_cells(turns)] for label, turns in groups])
    if audit.calls:
        lines += [
            "",
            say("audit.unnamed", unnamed=f"{audit.calls_without_model:,}", calls=f"{audit.calls:,}"),
        ]
    starts = [(say(f"audit.gap.{gap}"), found) for gap, found in audit.start_ups.items() if found.count]
    if starts:
        rows = [[label, f"{found.count:,}", f"{found.hits / found.count:.0%}"] for label, found in starts]
        lines += ["", *table(say("audit.start_columns").split("|"), rows)]
    return lines


def _turn_cells(turns: TurnGroup) -> list[str]:
    share = "-" if turns.median_rewritten is None else f"{turns.median_rewritten:.1%}"
    return [f"{turns.count:,}", share, dollars(turns.cost.usd), dollars(turns.rewriting.usd)]
