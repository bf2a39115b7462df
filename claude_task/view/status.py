"""`status`, as text."""

from math import inf

from claude_task.model.task.task import Task
from claude_task.reports.status import Status
from claude_task.view.figures import use_now
from claude_task.view.layout import labelled
from claude_task.view.numbers import clock, dollars, kilo, label_of
from claude_task.view.pace import status_rows
from claude_task.view.text import say


def as_text(status: Status) -> list[str]:
    levels = []
    rates = []
    for name, standing in status.standings.items():
        levels.append(use_now(standing, status.now, resets_within=inf))
        rate = status.points_per_usd(name)
        if rate and not standing.limit.is_budget:
            rates.append(say("status.rate", window=label_of(standing.limit), rate=f"{rate:.3g}"))

    rows = [("label.now", " / ".join(levels) or say("status.no_reading"))]
    if status.billed_today:
        rows.append(("label.billed", say("billed.today", usd=dollars(status.billed_today))))
    if status.pace:
        rows += status_rows(status.pace, status.now)
    for task in status.tasks:
        rows.append(("label.task", _task(task, status.now)))
    rows.append(("status.label.turn", _turn(status)))
    rows.append(("status.label.agent", say("status.agent", usd=dollars(status.agent.usd))))
    rows.append(("status.label.rates", " / ".join(rates) or say("not_measured")))
    rows.append(("status.label.learned", _learned(status)))
    return labelled(rows)


def _task(task: Task, now: float) -> str:
    state = say("status.running")
    if task.is_paused:
        state = say("status.paused")
    since = clock(task.started_at, now)
    return say("status.task", description=task.request.description, time=since, state=state)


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
