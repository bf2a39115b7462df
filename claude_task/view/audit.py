"""The cache audit in `report`, as text."""

from claude_task.reports.audit import Audit, TurnGroup
from claude_task.view.console import lines_of, table
from claude_task.view.numbers import dollars
from claude_task.view.text import say


def as_text(audit: Audit) -> list[str]:
    rows = []
    for cause, turns in audit.after().items():
        rows.append(_turn_row(say(f"audit.{cause}"), turns))
    for model, turns in audit.switches_to().items():
        rows.append(_turn_row(say("audit.switch_to", model=model.removeprefix("claude-")), turns))
    lines = lines_of(table(say("audit.columns").split("|"), rows))

    if audit.calls:
        lines.append("")
        lines.append(say("audit.unnamed", unnamed=f"{audit.calls_without_model:,}", calls=f"{audit.calls:,}"))

    start_up_rows = []
    for gap, start_ups in audit.start_ups.items():
        if start_ups.count:
            hit_rate = start_ups.hits / start_ups.count
            start_up_rows.append([say(f"audit.gap.{gap}"), f"{start_ups.count:,}", f"{hit_rate:.0%}"])
    if start_up_rows:
        lines += ["", *lines_of(table(say("audit.start_columns").split("|"), start_up_rows))]
    return lines


def _turn_row(label: str, turns: TurnGroup) -> list[str]:
    rewritten = "-"
    if turns.median_rewritten is not None:
        rewritten = f"{turns.median_rewritten:.1%}"
    return [label, f"{turns.count:,}", rewritten, dollars(turns.cost.usd), dollars(turns.rewriting.usd)]
