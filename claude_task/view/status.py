"""`status`, as text."""

import shutil
from pathlib import PurePath

from claude_task.reports.status import Progress, Status
from claude_task.view.bars import bars
from claude_task.view.console import labelled_table, lines_of, table
from claude_task.view.figures import rises, with_remarks
from claude_task.view.line import off_mark
from claude_task.view.numbers import clock, dollars, kilo, label_of
from claude_task.view.pace import status_rows
from claude_task.view.text import plain, say

NARROW = 70  # columns


def as_text(status: Status, full: bool = False, columns: int | None = None) -> list[str]:
    lines = [say("status.no_reading")]
    if status.standings:
        lines = lines_of(bars(status.standings, status.now), columns)
    if status.off_until:
        lines.insert(0, say("status.off", off=off_mark(status.off_until, status.now)))
    if status.tasks:
        rows = [_task_row(progress, status.now) for progress in status.tasks]
        heading = say("open.columns").split("|")
        tasks = table(heading, rows, left=(0, 1, 2, 4), shrinks=(0, 1))
        if (columns or shutil.get_terminal_size().columns) < NARROW:  # the names need the room
            tasks = table(heading[:3:2], [row[:3:2] for row in rows], left=(0, 1))
        lines += ["", *lines_of(tasks, columns)]
    facts = _facts(status) + (_model(status) if full else [])
    if facts:
        lines += ["", *lines_of(labelled_table(facts), columns)]
    return lines


def _task_row(progress: Progress, now: float) -> list[str]:
    task = progress.task
    to_come = say("open.overdue")
    if progress.to_come.usd:
        to_come = with_remarks(dollars(progress.to_come.usd), rises(progress.points_to_come)[:1])
    return [
        plain(task.request.description),
        plain(PurePath(task.folder).name),
        _state(progress, now),
        dollars(progress.spent.usd),
        to_come,
    ]


def _state(progress: Progress, now: float) -> str:
    task = progress.task
    if progress.parked_until:
        return say("open.parked", time=clock(progress.parked_until, now))
    if progress.state == "parked":
        return say("open.waiting")
    if progress.state == "running" and task.is_paused:
        return say("open.paused")
    return say(f"open.{progress.state}")


def _facts(status: Status) -> list[tuple[str, str]]:
    rows = []
    if status.billed_today:
        rows.append(("label.billed", say("billed.today", usd=dollars(status.billed_today))))
    if status.pace:
        rows += status_rows(status.pace, status.now)
    return rows


def _model(status: Status) -> list[tuple[str, str]]:
    rates = []
    for name, standing in status.standings.items():
        rate = status.points_per_usd(name)
        if rate and not standing.limit.is_budget:
            rates.append(say("status.rate", window=label_of(standing.limit), rate=f"{rate:.3g}"))
    return [
        ("status.label.turn", _turn(status)),
        ("status.label.agent", say("status.agent", usd=dollars(status.agent.usd))),
        ("status.label.rates", " / ".join(rates) or say("not_measured")),
        ("status.label.learned", _learned(status)),
    ]


def _turn(status: Status) -> str:
    tokens = kilo(status.conversation.context)
    return say("status.turn", usd=dollars(status.turn.usd), model=status.conversation.model, tokens=tokens)


def _learned(status: Status) -> str:
    habits = status.habits
    return say(
        "status.learned",
        tasks=habits.calibrated,
        factor=f"{habits.hi_factor:.2f}",
        turns=f"{habits.turns_per_min:.2g}",
    )
