"""The tables that several sections share."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from claude_task.model.cost.cost import Cost
from claude_task.model.task.outcome import Outcome
from claude_task.reports.usage import Report
from claude_task.view.findings import moment, share_of_week
from claude_task.view.numbers import dollars
from claude_task.view.page.markup import fold, note, tag
from claude_task.view.spend_tables import Row, path_tail, the_rest, units
from claude_task.view.text import plain, say, shorten

MOST_ROWS = 6
TASK_CELLS = 80

type Cell = str | tuple[str, str]  # a text, perhaps with a smaller line under it


def table(titles: list[str], rows: Sequence[Sequence[Cell]], css: str = "", caption: str = "") -> Element:
    """A row's first cell is its heading, so that a screen reader names the row with each figure."""
    drawn = tag("table", css=css)
    if caption:
        drawn.append(tag("caption", text=caption))
    drawn.append(tag("thead", tag("tr", *[tag("th", text=title, scope="col") for title in titles])))
    body = tag("tbody")
    for first, *others in rows:
        body.append(tag("tr", _cell("th", first), *[_cell("td", cell) for cell in others]))
    drawn.append(body)
    return drawn


def split[Item](items: list[Item], most: int) -> tuple[list[Item], list[Item]]:
    """Those to show, and the others. These take up a line themselves, so there is never just one."""
    if len(items) <= most:
        return items, []
    return items[: most - 1], items[most - 1 :]


def cost_table(report: Report, dimension: str, rows: list[Row], full: bool, caption: str = "") -> Element:
    titles = [say(f"report.by.{dimension}"), *filter(None, units(report))]
    shown, rest = split(rows, MOST_ROWS)
    whole = tag("div", table(titles, [cost_cells(report, row) for row in shown], caption=caption))
    if rest:
        summary = cost_cells(report, the_rest([row.cost for row in rest]))
        others = table(titles, [cost_cells(report, row) for row in rest])
        whole.append(fold(summary, others, css="others", is_open=full))
    return whole


def cost_cells(report: Report, row: Row) -> list[str]:
    cells = [row.label, dollars(row.cost.usd)]
    if report.points(Cost()) is not None:
        cells.append(share_of_week(report, row.cost))
    return cells


def task_name(task: Outcome) -> str:
    return shorten(plain(task.request.description), TASK_CELLS)


def task_cell(task: Outcome, now: float) -> tuple[str, str]:
    return task_name(task), f"{moment(task.started_at, now)} {path_tail(task.folder)}"


def _cell(name: str, cell: Cell) -> Element:
    if isinstance(cell, str):
        return tag(name, text=cell)
    return tag(name, note(cell[1]), text=cell[0])
