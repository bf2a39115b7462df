"""The few statistics that calibration is made of."""

from collections.abc import Iterable
from math import exp, log
from statistics import quantiles


def follow(prior: float, values: Iterable[float], alpha: float, trust: float, largest_step: float) -> float:
    """An EMA on a log scale, so that it tracks the median.

    The prior counts as `trust` values at first. A value counts as at most `largest_step` times the level,
    or that fraction of it.
    """
    level = log(prior)
    step_limit = log(largest_step)
    for value in values:
        trust = trust * (1 - alpha) + 1
        step = max(-step_limit, min(step_limit, log(value) - level))
        level += step / trust
    return exp(level)


def ema_weights(count: int, alpha: float) -> list[float]:
    """Weights that add up to 1, for a prior that counts as one value and the `count` values after it."""
    weights = [(1 - alpha) ** age for age in range(count, -1, -1)]
    total = sum(weights)
    return [weight / total for weight in weights]


def p90(values: list[float]) -> float:
    if len(values) == 1:
        return values[0]
    return quantiles(values, n=10, method="inclusive")[-1]
