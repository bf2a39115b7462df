"""`queue`, as text."""

from pathlib import PurePath

from claude_task.stops.queue import Entry
from claude_task.view.console import lines_of, table
from claude_task.view.numbers import clock
from claude_task.view.text import plain, say


def as_text(entries: list[Entry], now: float) -> list[str]:
    if not entries:
        return [say("queue.empty")]
    rows = [_row(entry, now) for entry in entries]
    drawn = table(say("queue.columns").split("|"), rows, left=(0, 1, 2, 3, 4), shrinks=(2, 3))
    return [*lines_of(drawn), "", say("queue.hint")]


def _row(entry: Entry, now: float) -> list[str]:
    state = say(f"queue.{entry.state}")
    if entry.until:
        state = say("queue.until", state=state, time=clock(entry.until, now))
    folder = plain(PurePath(entry.folder).name)
    return [entry.id, say(f"queue.{entry.kind}"), plain(entry.description), folder, state]
