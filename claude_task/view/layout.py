"""Columns and bars, measured in terminal cells."""

from collections.abc import Sequence

import click

from claude_task.view.text import say, shorten, width

SCREEN = 80
EIGHTHS = " ▏▎▍▌▋▊▉"


def pad(text: str, cells: int) -> str:
    return text + " " * (cells - width(text))


def labelled(rows: Sequence[tuple[str, str]]) -> list[str]:
    """Rows of a catalogue key and its text."""
    cells = max(width(say(key)) for key, _ in rows) + 2
    return [pad(say(key), cells) + text for key, text in rows]


def table(heading: Sequence[str], rows: Sequence[Sequence[str]], left: Sequence[int] = (0,)) -> list[str]:
    """Columns align right, except those in `left`. The widest of those gives way to fit the screen."""
    widths = [max(map(width, column)) for column in zip(heading, *rows, strict=True)]
    widths[max(left, key=widths.__getitem__)] -= max(0, sum(widths) + 2 * (len(widths) - 1) - SCREEN)

    def line(row: Sequence[str]) -> str:
        cells = (
            pad(shorten(text, most), most) if n in left else " " * (most - width(text)) + text
            for n, (text, most) in enumerate(zip(row, widths, strict=True))
        )
        return "  ".join(cells).rstrip()

    return [click.style(line(heading), bold=True), *map(line, rows)]


def bar(share: float, cells: int) -> str:
    full, part = divmod(round(share * cells * 8), 8)
    return ("█" * full + EIGHTHS[part]).rstrip()
