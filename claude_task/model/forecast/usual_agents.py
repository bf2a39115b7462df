"""Learns what this user's subagents usually spend, and which models they run on."""

from collections import defaultdict

from claude_task.model.forecast.averages import ema_weights
from claude_task.model.task.outcome import AgentRun


def usual_run(prior: AgentRun, runs: list[AgentRun], alpha: float) -> AgentRun:
    """Plain means, not medians: the runs of a fan-out add up, big ones included."""
    weighted = _weighted(prior, runs, alpha)

    def mean(field: str) -> float:
        terms: list[float] = [weight * getattr(run, field) for weight, run in weighted]
        return sum(terms)

    return AgentRun(
        type="",
        model="",
        new=mean("new"),
        cache_read=mean("cache_read"),
        output=mean("output"),
        report=mean("report"),
        turns=max(1, round(mean("turns"))),
    )


def usual_run_by_type(prior: AgentRun, runs: list[AgentRun], alpha: float) -> dict[str, AgentRun]:
    runs_by_type = defaultdict(list)
    for run in runs:
        if run.type:
            runs_by_type[run.type].append(run)
    usual = {}
    for agent_type, runs_of_type in runs_by_type.items():
        usual[agent_type] = usual_run(prior, runs_of_type, alpha)
    return usual


def model_shares(prior: AgentRun, runs: list[AgentRun], alpha: float) -> dict[str, float]:
    shares: dict[str, float] = defaultdict(float)
    for weight, run in _weighted(prior, runs, alpha):
        shares[run.model] += weight
    return shares


def _weighted(prior: AgentRun, runs: list[AgentRun], alpha: float) -> list[tuple[float, AgentRun]]:
    return list(zip(ema_weights(len(runs), alpha), [prior, *runs], strict=True))
