"""What `claude-task-run` says, on standard error."""

from claude_task.model.task.outcome import Outcome
from claude_task.tasks.estimate import Estimate
from claude_task.view.estimate import verdict_and_reason
from claude_task.view.figures import rises
from claude_task.view.numbers import clock, count, dollars
from claude_task.view.text import say


def started(estimate: Estimate) -> str:
    if estimate.judged.decision.override == "old_reading":
        return say("job.probing")
    return say("job.started", verdict=verdict_and_reason(estimate))


def without_room(estimate: Estimate) -> str:
    resets_at = max(cause.standing.resets_at for cause in estimate.judged.decision.causes)
    return say("job.no_room", verdict=verdict_and_reason(estimate), time=clock(resets_at, estimate.now))


def ended(outcome: Outcome | None) -> str:
    if outcome is None or not outcome.actual.usd:
        return ""
    spent = " / ".join([dollars(outcome.actual.usd), *rises(outcome.actual.points)])
    return say("job.ended", spent=spent, turns=count("turns", outcome.actual.turns or 0))
