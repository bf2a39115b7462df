"""How far a window's real rises fall from the predicted ones, and whether that is noise or a new plan.

A single step is mostly rounding, so steps are added up into stretches of several points.
"""

from math import log, sqrt
from statistics import fmean, median
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

type Points = Annotated[float, Meta(ge=0, le=1e3)]

# Chosen on the recorded and the simulated meters of docs/figures.md.
STRETCH_POINTS = 5
STRETCHES_KEPT = 30
FEWEST_STRETCHES = 3  # fewer say nothing about a meter
ROUNDING = 0.05  # the deviation that whole-percent readings alone give to the misses
LARGEST_MISS = 4  # in medians; the rest of a larger one is put down to another device
USUAL_SCATTER = 0.1  # assumed until a meter has shown its own
USUAL_WEIGHT = 2  # in stretches
SMALLEST_NEW_PLAN = log(1.3)  # the rate's own drift follows a smaller change
NEW_PLAN_DEVIATIONS = 2
# Another device can only add to a rise, so a faster meter takes more proof than a slower one.
# It takes the most on a meter that has scattered before, as that is a sign of use elsewhere.
FASTER_METER_POINTS = 30
FASTER_METER_POINTS_PER_SCATTER = 100
MOST_FASTER_METER_POINTS = 70  # so that one window is always enough

DEVIATIONS_PER_MEAN_MISS = 1.25  # of a normal distribution


class Stretch(NamedTuple):
    miss: Annotated[float, Meta(ge=-10, le=10)]  # the logarithm of its real rise over its predicted one
    real: Points


class Scatter(Struct, frozen=True):
    stretches: list[Stretch] = []  # the latest, oldest first
    predicted: Points = 0  # in the stretch that is still open
    real: Points = 0

    @property
    def is_known(self) -> bool:
        return len(self.stretches) >= FEWEST_STRETCHES

    @property
    def measured(self) -> float:
        """The standard deviation of the misses, without what rounding explains."""
        if not self.is_known:
            return 0
        sizes = [abs(stretch.miss) for stretch in self.stretches]
        largest = LARGEST_MISS * median(sizes)
        deviation = DEVIATIONS_PER_MEAN_MISS * fmean([min(size, largest) for size in sizes])
        return sqrt(max(0, deviation**2 - ROUNDING**2))

    @property
    def assumed(self) -> float:
        """The deviation to learn with: a few close stretches do not yet make a precise meter."""
        count = len(self.stretches)
        return sqrt((count * self.measured**2 + USUAL_WEIGHT * USUAL_SCATTER**2) / (count + USUAL_WEIGHT))

    def after_step(self, predicted: float, real: float) -> Scatter:
        predicted += self.predicted
        real = max(0, real + self.real)
        if max(predicted, real) < STRETCH_POINTS:
            return Scatter(self.stretches, predicted, real)
        # A meter that stood still may have risen by half a point, and the bounds keep the miss finite.
        miss = log(max(real, 0.5) / min(max(predicted, 0.1), 1e3))
        stretches = [*self.stretches, Stretch(round(miss, 3), real)]
        return Scatter(stretches[-STRETCHES_KEPT:])


def change_of_plan(scatter: Scatter) -> float | None:
    """The change in the rate's logarithm, if the latest stretches missed on one side by more than noise."""
    run = _one_sided_run(scatter.stretches)
    if len(run) < FEWEST_STRETCHES:
        return None
    misses = [stretch.miss for stretch in run]
    earlier_scatter = Scatter(scatter.stretches[: -len(run)]).assumed
    if abs(median(misses)) < NEW_PLAN_DEVIATIONS * earlier_scatter:
        return None
    proof = FASTER_METER_POINTS + FASTER_METER_POINTS_PER_SCATTER * earlier_scatter
    if misses[0] > 0 and sum(stretch.real for stretch in run) < min(proof, MOST_FASTER_METER_POINTS):
        return None
    # The latest only, because the rate may have moved part of the way already.
    return median(misses[:FEWEST_STRETCHES])


def _one_sided_run(stretches: list[Stretch]) -> list[Stretch]:
    """The latest stretches that missed far on the same side, newest first."""
    run = []
    for stretch in reversed(stretches):
        if abs(stretch.miss) < SMALLEST_NEW_PLAN or stretch.miss * stretches[-1].miss < 0:
            break
        run.append(stretch)
    return run
