"""Learns how far above the expected cost the bad case lies."""

from math import exp, log

from claude_task.model.forecast.averages import p90
from claude_task.model.task.outcome import Outcome

# Chosen on the replay of eight recorded accounts (docs/figures.md).
USUAL_MISS = 0.72  # the mean size of log(actual / expected) that goes with the prior factor
USUAL_MISS_TRUST = 15  # tasks that USUAL_MISS counts as
HI_FACTOR_TRUST = 120  # tasks after which the user's own P90 has half the weight
RECENT_MISSES = 100  # tasks that the user's mean miss is taken over


def hi_factor(prior: float, history: list[Outcome]) -> float:
    """The P90 of actual over expected, outliers included.

    A P90 needs many tasks. Until then it leans on the prior, widened or narrowed by how far this user's
    forecasts miss on average, which shows much sooner.
    """
    misses = []
    overruns = []
    for task in history:
        if task.actual.usd and task.bad_case_held is not None and task.lesson.as_priced:
            ratio = task.actual.usd / task.quote.usd
            misses.append(abs(log(ratio)))
            # Each overrun is restated as that of a task without agents, whose spread is 1.
            overruns.append(max(1, 1 + (ratio - 1) / task.quote.spread))
    if not overruns:
        return prior
    misses = misses[-RECENT_MISSES:] + [USUAL_MISS] * USUAL_MISS_TRUST
    log_prior = log(prior) * sum(misses) / len(misses) / USUAL_MISS
    own_share = len(overruns) / (len(overruns) + HI_FACTOR_TRUST)
    return exp(own_share * log(p90(overruns)) + (1 - own_share) * log_prior)
