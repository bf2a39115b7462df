"""The results of an estimate and of `--approve`."""

from claude_task.model.decision.judgement import Judgement
from claude_task.model.decision.projection import Projection
from claude_task.model.limits.pace import Pace
from claude_task.stops.approval import Approved
from claude_task.tasks.estimate import Estimate
from claude_task.view.results import Json


def estimate_result(estimate: Estimate) -> Json:
    workload = estimate.judged.workload
    forecast = estimate.judged.forecast
    decision = estimate.judged.decision
    agents = []
    for agent, cost in zip(workload.agents, forecast.agents, strict=True):
        agents.append({"type": agent.type or None, "model": agent.model or None, "usd": cost.usd})
    alternatives = []
    for alternative in estimate.best_alternatives:
        alternatives.append(
            _verdict(alternative.judged) | {"kind": alternative.kind, "value": alternative.value}
        )
    unknown_because = None
    if decision.verdict == "unknown":
        unknown_because = estimate.no_reading or "no_rate"
    return _verdict(estimate.judged) | {
        "override": decision.override,
        "recommended": estimate.recommended,
        "retry_at": decision.retry_at,
        "parked_until": estimate.parked_until,
        "description": estimate.request.description,
        "session": estimate.session or None,
        "model": workload.conversation.model,
        "context": workload.conversation.context,
        "cold_cache": workload.conversation.cold,
        "turns": {"declared": workload.turns, "expected": forecast.turns},
        "agents": agents,
        "too_many_agents": decision.too_many_agents,
        "unknown_because": unknown_because,
        "guessed_prices": estimate.guessed_prices,
        "fable_cap_unchecked": estimate.uses_fable,
        "not_recorded_in": estimate.unsaved_in or None,
        "pace": estimate.pace and week_pace(estimate.pace),
        "alternatives": alternatives,
    }


def approve_result(approved: Approved) -> Json:
    lifted = {limit.name: limit.stops_at for limit in approved.lifted}
    granted = {"approved_launches": approved.launches, "lifted": lifted, "extra_usage": approved.extra_usage}
    if approved.estimate is None:
        return granted | {"proceed": True, "override": "approved"}
    return estimate_result(approved.estimate) | granted


def week_pace(pace: Pace) -> Json:
    return {
        "even": pace.even,
        "per_day": pace.per_day,
        "today": pace.today,
        "end": {"expected": pace.end.expected, "low": pace.end.low, "high": pace.end.high},
        "runs_out_at": pace.end.runs_out_at and round(pace.end.runs_out_at),
        "expiring": pace.expiring,
    }


def _verdict(judged: Judgement) -> Json:
    return {
        "verdict": judged.decision.verdict,
        "proceed": judged.decision.proceed,
        "usd": {"expected": judged.forecast.expected.usd, "high": judged.forecast.high.usd},
        "windows": {name: _window(projection) for name, projection in judged.decision.windows.items()},
    }


def _window(projection: Projection) -> Json:
    return {
        "verdict": projection.verdict,
        "unit": projection.limit.unit,
        "stops_at": projection.limit.stops_at,
        "used": projection.standing.used,
        "read_at": projection.standing.reading.at,
        "resets_at": round(projection.standing.resets_at),
        "points": projection.points and projection.points._asdict(),
        "after": projection.after and projection.after._asdict(),
        "others": projection.others,
        "after_reset": projection.after_reset,
        "chance": projection.chance,
        "at_most": projection.at_most,
    }
