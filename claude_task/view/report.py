"""`report`, as text."""

import shutil

from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from claude_task.reports.usage import Report
from claude_task.view import audit, findings
from claude_task.view.console import lines_of, table
from claude_task.view.numbers import dollars
from claude_task.view.spend_tables import MAIN_TABLES, bar_shares, rows_of, units
from claude_task.view.text import say

BRIEF_ROWS = 4
BAR_CELLS = 16
BARS_FROM_COLUMNS = 76  # in a narrower terminal, the labels need the room


def as_text(report: Report, full: bool) -> list[str]:
    title, *share = findings.headline(report)
    lines = lines_of(Text(title, style="bold"))
    lines += _paragraphs([*share, *findings.what_happened(report)], indent=2)
    if report.detail.sums:  # or else a caveat says why there is none
        lines += ["", *_advice(report)]
    lines.append("")
    if full:
        lines += lines_of(_spend(report, (*MAIN_TABLES, "kind", "role", "day"), most_rows=None))
        lines += ["", *audit.as_text(report.detail.audit), ""]
    else:
        lines += lines_of(_spend(report, MAIN_TABLES, BRIEF_ROWS))
        lines += ["", *lines_of(Text(say("report.more"), style="dim"))]
    return lines + _paragraphs(findings.caveats(report), indent=0)


def _paragraphs(sentences: list[str], indent: int) -> list[str]:
    lines = []
    for sentence in sentences:
        lines += lines_of(Padding.indent(Text(sentence), indent))
    return lines


def _advice(report: Report) -> list[str]:
    lines = lines_of(Text(say("advice.title"), style="bold"))
    for rank, advice in enumerate(findings.advice(report), start=1):
        lines += _paragraphs([f"{rank}. {advice.headline}"], indent=2)
        lines += _paragraphs(advice.cases, indent=5)
    if not report.advice:
        lines += _paragraphs([say("advice.none")], indent=2)
    return lines


def _spend(report: Report, dimensions: tuple[str, ...], most_rows: int | None) -> Table:
    """One table, so that the columns of all its parts line up."""
    titles = units(report)
    bar_cells = 0
    if shutil.get_terminal_size().columns >= BARS_FROM_COLUMNS:
        bar_cells = BAR_CELLS

    cells: list[list[str | Text]] = []
    for dimension in dimensions:
        rows = rows_of(report, dimension, most_rows)
        if rows:
            heading = [say(f"report.by.{dimension}"), *titles, ""]
            cells.append([Text(title, style="bold") for title in heading])
            titles = ["", ""]
        for row, share in zip(rows, bar_shares(rows), strict=True):
            bar = "█" * round(share * bar_cells)
            week = findings.share_of_week(report, row.cost)
            cells.append([f"  {row.label}", dollars(row.cost.usd), week, bar])
    return table([""] * 4, cells, left=(0, 3))
