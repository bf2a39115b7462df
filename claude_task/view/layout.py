"""Columns and bars, measured in terminal cells."""

from collections.abc import Sequence

import click

from claude_task.view.text import say, shorten, width

SCREEN = 80
GUTTER = "  "
EIGHTHS = " ▏▎▍▌▋▊▉"


def pad(text: str, cells: int) -> str:
    return text + " " * (cells - width(text))


def labelled(rows: Sequence[tuple[str, str]]) -> list[str]:
    """Rows of a catalogue key and its text."""
    cells = max(width(say(key)) for key, _ in rows) + 2
    return [pad(say(key), cells) + text for key, text in rows]


def table(heading: Sequence[str], rows: Sequence[Sequence[str]], left: Sequence[int] = (0,)) -> list[str]:
    """Columns align right, except those in `left`. The widest of those gives way to fit the screen."""
    widths = []
    for column in zip(heading, *rows, strict=True):
        widths.append(max(width(text) for text in column))
    overflow = sum(widths) + len(GUTTER) * (len(widths) - 1) - SCREEN
    if overflow > 0:
        widest = max(left, key=lambda column: widths[column])
        widths[widest] -= overflow

    lines = [click.style(_table_line(heading, widths, left), bold=True)]
    for row in rows:
        lines.append(_table_line(row, widths, left))
    return lines


def _table_line(row: Sequence[str], widths: list[int], left: Sequence[int]) -> str:
    aligned = []
    for column, text in enumerate(row):
        cells = widths[column]
        if column in left:
            aligned.append(pad(shorten(text, cells), cells))
        else:
            aligned.append(" " * (cells - width(text)) + text)
    return GUTTER.join(aligned).rstrip()


def bar(share: float, cells: int) -> str:
    full, part = divmod(round(share * cells * 8), 8)
    return ("█" * full + EIGHTHS[part]).rstrip()
