"""A settled task, as `--done` shows it."""

from typing import Any

from msgspec import to_builtins

from claude_task.model.task.records import Outcome
from claude_task.tasks.closing import Closed
from claude_task.view.figures import rises, size
from claude_task.view.layout import labelled
from claude_task.view.text import clock, dollars, say


def as_text(closed: Closed, now: float) -> list[str]:
    outcome = closed.outcome
    actual, said, request = outcome.actual, outcome.quote, outcome.request
    spent = say("not_measured") if actual.usd is None else dollars(actual.usd)
    work = size(actual.turns, round(actual.minutes), actual.agents or None)
    declared = size(request.turns, request.minutes, request.agents or None)
    rows = []
    if closed.already_settled:
        time = clock(outcome.ended_at, now)
        rows.append(("label.task", say("done.already", description=request.description, time=time)))
    rows.append(("label.actual", f"{' / '.join([spent, *rises(actual.points | actual.rise)])}   {work}"))
    if _shared_the_meter(outcome):
        rows.append(("label.own", f"{' / '.join(rises(actual.points))}   {say('done.shared')}"))
    rows.append(("label.estimate", f"{' / '.join([dollars(said.usd), *rises(said.points)])}   {declared}"))
    return labelled([*rows, ("label.ratio", _ratios(outcome))])


def as_json(outcome: Outcome) -> dict[str, Any]:
    request, said = outcome.request, outcome.quote
    return {
        "description": request.description,
        "session": outcome.session,
        "started_at": outcome.started_at,
        "ended_at": outcome.ended_at,
        "ending": outcome.ending,
        "complete": outcome.lesson.complete,
        "actual": to_builtins(outcome.actual),
        "estimate": {
            "verdict": said.verdict,
            "turns": request.turns or said.turns,
            "expected_turns": said.turns,
            "minutes": request.minutes,
            "agents": request.agents,
            "usd": said.usd,
            "usd_high": said.usd_high,
            "points": said.points,
        },
    }


def _shared_the_meter(outcome: Outcome) -> bool:
    """Whether the meter rose by clearly more than rounding and the rate's own error explain."""
    actual = outcome.actual
    return any(actual.rise.get(name, 0) > 1.3 * own + 1.5 for name, own in actual.points.items())


def _ratios(outcome: Outcome) -> str:
    actual, declared = outcome.actual, outcome.request.turns or outcome.quote.turns
    turns = (
        say("done.no_transcript")
        if actual.turns is None
        else say("done.turns", ratio=f"{actual.turns / declared:.2f}")
    )
    return (
        turns
        if actual.usd is None
        else f"{turns} / {say('done.cost', ratio=f'{actual.usd / outcome.quote.usd:.2f}')}"
    )
