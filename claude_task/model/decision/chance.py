"""How likely work is to end before a limit is reached. Its size is taken to be log-normal."""

from math import erf, log, sqrt

DEVIATIONS_TO_P90 = 1.28  # of a normal distribution
# Work that starts meanwhile in other sessions is in no forecast, so a limit is reached sooner and less
# predictably than the task alone would suggest. Both were chosen on the replay of recorded work.
UNFORESEEN = 1.16
WIDER = 1.4


def chance_of_fitting(expected: float, high: float, others: float, room: float) -> float:
    """All in the limit's unit. `others` is what running work still expects to spend."""
    if room <= 0:
        return 0
    if not 0 < expected < high:
        return float(expected + others < room)
    deviation = WIDER * log(high / expected) / DEVIATIONS_TO_P90
    deviations = log(room / (UNFORESEEN * (expected + others))) / deviation
    return (1 + erf(deviations / sqrt(2))) / 2
