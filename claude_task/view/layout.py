"""Labelled lines, for the commands that Claude waits on. They do without rich, which is slow to import."""

from collections.abc import Sequence

from claude_task.view.text import say, width

SCREEN = 80


def pad(text: str, cells: int) -> str:
    return text + " " * (cells - width(text))


def labelled(rows: Sequence[tuple[str, str]]) -> list[str]:
    """Rows of a catalogue key and its text."""
    cells = max(width(say(key)) for key, _ in rows) + 2
    return [pad(say(key), cells) + text for key, text in rows]
