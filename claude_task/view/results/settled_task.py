"""A settled task, as the results of `--done` and `history` hold it."""

from claude_task.model.task.outcome import Outcome
from claude_task.view.results import Json

MEASURED = ("turns", "agents", "minutes", "usd", "agents_usd", "billed_usd", "rise", "points")


def settled_task(outcome: Outcome) -> Json:
    request, quote = outcome.request, outcome.quote
    return {
        "description": request.description,
        "session": outcome.session,
        "started_at": outcome.started_at,
        "ended_at": outcome.ended_at,
        "ending": outcome.ending,
        "outcome": outcome.fate,
        "bad_case_held": outcome.bad_case_held,
        "complete": outcome.lesson.complete,
        "actual": {name: getattr(outcome.actual, name) for name in MEASURED},
        "estimate": {
            "verdict": quote.verdict,
            "turns": outcome.guessed_turns,
            "expected_turns": quote.turns,
            "minutes": request.minutes,
            "agents": request.agents,
            "usd": quote.usd,
            "usd_high": quote.usd_high,
            "points": quote.points,
        },
    }
