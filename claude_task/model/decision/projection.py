"""Where one limit would end if the work went ahead, and the verdict that this gives."""

from math import exp, hypot, log
from typing import NamedTuple

from msgspec import Struct

from claude_task.model.cost.cost import Cost, added
from claude_task.model.decision.chance import DEVIATIONS_TO_P90, chance_of_fitting
from claude_task.model.limits.limit import Limit
from claude_task.model.limits.standing import Standing
from claude_task.model.stop import Verdict

BAD_CASE_SHARE = 0.9
UNSEEN_POINTS = 0.5  # a reading is rounded down, and a response behind


class Range(NamedTuple):
    expected: float
    high: float


class Demand(Struct, frozen=True):
    """What a task or a launch asks for."""

    expected: Cost
    high: Cost
    reach: dict[str, Cost] = {}  # by limit: the most it could spend before that limit resets
    agents: int = 0


class Projection(Struct, frozen=True):
    """In the limit's unit."""

    standing: Standing
    verdict: Verdict
    points: Range | None = None  # the whole of the work
    after: Range | None = None
    others: float = 0
    after_reset: float = 0  # the part of the bad case that falls into the next period
    chance: float | None = None  # of ending before the limit is reached
    at_most: float | None = None  # from a measured bound, when there is no rate

    @property
    def limit(self) -> Limit:
        return self.standing.limit

    @property
    def peak(self) -> float:
        if self.after is None:
            return self.standing.used
        return max(self.after.high, self.after_reset)


def project(standing: Standing, demand: Demand, other_work: Cost) -> Projection:
    if standing.rate is None:
        return _project_without_rate(standing, demand, other_work)
    expected = standing.amount(demand.expected)
    high = standing.amount(demand.high)
    reach = standing.amount(demand.reach.get(standing.limit.name, demand.high))
    widening = _widening(expected, high, standing.scatter)
    points = Range(expected, widening * high)
    others = standing.amount(other_work)
    start = standing.used + others
    after = Range(start + min(expected, reach), start + widening * min(high, reach))
    after_reset = widening * max(0, high - reach)
    verdict = grade(standing.limit, max(after.high, after_reset))
    room = standing.limit.stops_at - standing.used
    if not standing.limit.is_budget:
        room -= UNSEEN_POINTS
    chance = chance_of_fitting(points.expected, points.high, others, room)
    if after_reset and after.high < standing.limit.stops_at:  # even a fast pace gets to the reset first
        chance = max(chance, BAD_CASE_SHARE)
    return Projection(standing, verdict, points, after, others, after_reset, chance)


def grade(limit: Limit, used: float) -> Verdict:
    used = round(used, 9)  # so that 84.99999999999999 is 85
    if used >= limit.refuse_at:
        return "refuse"
    if used >= limit.confirm_at:
        return "confirm"
    return "ok"


def _widening(expected: float, high: float, scatter: float) -> float:
    """The factor that the meter's scatter puts on the bad case.

    The forecast and the meter err independently, and seldom both badly, so their logarithms add in squares.
    """
    if not 0 < expected <= high:
        return 1
    forecast_error = log(high / expected)
    return exp(hypot(forecast_error, DEVIATIONS_TO_P90 * scatter) - forecast_error)


def _project_without_rate(standing: Standing, demand: Demand, other_work: Cost) -> Projection:
    verdict = grade(standing.limit, standing.used)
    if verdict != "ok":
        return Projection(standing, verdict)
    if standing.bound is not None:
        spend = standing.limit.spend(added([standing.uncounted, other_work, demand.high]))
        at_most = standing.used + standing.bound * spend
        if grade(standing.limit, at_most) == "ok":
            return Projection(standing, "ok", at_most=at_most)
    return Projection(standing, "unknown")
