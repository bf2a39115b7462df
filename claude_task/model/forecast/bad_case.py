"""How far above the expected cost the bad case lies."""

from math import exp, log

from claude_task.model.forecast.averages import p90
from claude_task.model.task.outcome import Outcome

# Chosen on the replay of eight recorded accounts (docs/figures.md).
USUAL_MISS = 0.7  # the mean size of log(actual / expected) that goes with the prior factor
USUAL_MISS_TRUST = 30  # tasks that USUAL_MISS counts as
HI_FACTOR_TRUST = 50  # tasks after which the user's own P90 has half the weight
RECENT_MISSES = 100  # tasks that the user's mean miss is taken over
TYPICAL_REREAD = 1_000_000  # turns times context, in the task that the factor is stated for
SPREAD_FALLOFF = 0.25
WIDEST_SPREAD = 1.5  # and its inverse is the narrowest


def spread_of_turns(turns: float, context: float) -> float:
    """How far main turns may overrun, against those of a typical task.

    A short task triples more easily than a long one. In a short conversation the size of a turn is in doubt
    too, while in a long one most of its price is the context, which is known.
    """
    spread = float((TYPICAL_REREAD / max(1, turns * context)) ** SPREAD_FALLOFF)
    return min(max(spread, 1 / WIDEST_SPREAD), WIDEST_SPREAD)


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
            # Each overrun is restated as that of a typical task, whose spread is 1.
            overruns.append(max(1, 1 + (ratio - 1) / task.quote.spread))
    if not overruns:
        return prior
    misses = misses[-RECENT_MISSES:] + [USUAL_MISS] * USUAL_MISS_TRUST
    log_prior = log(prior) * sum(misses) / len(misses) / USUAL_MISS
    own_share = len(overruns) / (len(overruns) + HI_FACTOR_TRUST)
    return exp(own_share * log(p90(overruns)) + (1 - own_share) * log_prior)
