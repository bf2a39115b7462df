"""Each limit as a bar, with the even pace marked."""

from math import inf

from rich.table import Table
from rich.text import Text

from claude_task.model.limits.standing import Standing, Standings
from claude_task.reports.status import even_pace
from claude_task.view.colour import colour_of
from claude_task.view.console import table
from claude_task.view.figures import labelled_level, standing_remarks
from claude_task.view.text import say

CELLS = 25
USED = "█"
LEFT = "░"
EVEN_PACE = "│"


def bars(standings: Standings, now: float) -> Table:
    rows: list[list[str | Text]] = []
    for standing in standings.values():
        remarks = say("comma").join(standing_remarks(standing, now, resets_within=inf))
        rows.append([labelled_level(standing, now), _bar(standing, now), remarks])
    rows.append(["", Text(say("bars.legend"), style="dim"), ""])
    return table(["", "", ""], rows, left=(0, 1, 2), shrinks=(2,))


def _bar(standing: Standing, now: float) -> Text:
    """The mark stands between two cells, so that it hides neither."""
    limit = standing.limit
    whole = max(limit.size, limit.stops_at)  # a budget that was lifted stops past its size
    used = _cells(standing.used, whole)
    bar = Text()
    bar.append(USED * used, style=colour_of(limit, standing.used) or "green")
    bar.append(LEFT * (CELLS - used), style="dim")
    mark = _cells(even_pace(standing, now), whole)
    return Text.assemble(bar[:mark], EVEN_PACE, bar[mark:])


def _cells(amount: float, whole: float) -> int:
    if amount >= whole:
        return CELLS
    return min(CELLS - 1, round(CELLS * amount / whole))  # only a full limit looks full
