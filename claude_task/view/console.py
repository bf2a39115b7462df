"""Tables, drawn by rich. It is slow to import, so only the commands that draw may import this."""

import io
import shutil
from collections.abc import Sequence

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from claude_task.view.text import say

COLUMNS_IN_A_PIPE = 100


def table(
    heading: Sequence[str],
    rows: Sequence[Sequence[str | Text]],
    left: Sequence[int] = (0,),
    shrinks: Sequence[int] = (0,),
) -> Table:
    """Columns align right, except those in `left`. Those in `shrinks` are cut to fit the screen."""
    drawn = Table(box=None, pad_edge=False, show_header=any(heading))
    for column, title in enumerate(heading):
        drawn.add_column(title, justify="right", no_wrap=column not in shrinks)
        if column in left:
            drawn.columns[column].justify = "left"
    for row in rows:
        drawn.add_row(*[_on_one_line(cell) for cell in row])
    return drawn


def labelled_table(rows: Sequence[tuple[str, str]]) -> Table:
    """Rows of a catalogue key and its text, which wraps."""
    drawn = Table(box=None, pad_edge=False, show_header=False)
    drawn.add_column(no_wrap=True)
    for key, text in rows:
        drawn.add_row(say(key), text)
    return drawn


def lines_of(drawing: RenderableType, columns: int | None = None) -> list[str]:
    """In colour, which `print_lines` takes out where it is not wanted. No text is read as markup."""
    page = io.StringIO()
    console = Console(
        file=page,
        width=columns or shutil.get_terminal_size((COLUMNS_IN_A_PIPE, 0)).columns,
        color_system="standard",
        legacy_windows=False,
        markup=False,
        emoji=False,
        highlight=False,
    )
    console.print(drawing)
    return [line.rstrip() for line in page.getvalue().splitlines()]


def _on_one_line(cell: str | Text) -> Text:
    text = Text(no_wrap=True, overflow="ellipsis")
    return text.append(cell)
