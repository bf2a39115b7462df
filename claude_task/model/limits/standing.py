"""Where a limit stands now: its last reading, plus what was spent here since."""

from math import inf

from msgspec import Struct
from msgspec.structs import replace

from claude_task.model.cost.cost import Cost
from claude_task.model.cost.responses import Response, between
from claude_task.model.cost.tariff import Tariff
from claude_task.model.job import Job
from claude_task.model.limits.limit import FULL, Limit
from claude_task.model.limits.meter import Meter
from claude_task.model.limits.readings import FRESH_SECONDS, Reading


class Standing(Struct, frozen=True):
    limit: Limit
    reading: Reading
    used: float
    resets_at: float
    rate: float | None = None  # of the limit's unit for each unit of its spend, once measured
    bound: float | None = None  # before that: the most that the rate can be
    uncounted: Cost = Cost()  # spent since the reading, and not in `used` for want of a rate
    scatter: float = 0  # the standard deviation of the logarithm of real amounts over predicted ones
    has_extra_usage: bool = False  # work past its limit has been seen to be billed

    @property
    def expired(self) -> bool:
        return self.resets_at != self.reading.resets_at

    def is_fresh(self, now: float) -> bool:
        return not self.expired and abs(now - self.reading.at) < FRESH_SECONDS

    @property
    def is_full(self) -> bool:
        """As the vendor reported it, so that more work is paid extra usage or is rejected."""
        return not self.limit.is_budget and not self.expired and self.reading.used >= FULL

    @property
    def is_paid(self) -> bool:
        return self.is_full and self.has_extra_usage

    def amount(self, cost: Cost) -> float:
        """What `cost` comes to in the limit's unit. With no rate, that is nothing."""
        return (self.rate or 0) * self.limit.spend(cost)


type Standings = dict[str, Standing]  # by the limit's name


def budget_standing(limit: Limit, reading: Reading) -> Standing:
    """Its reading is our own sum, and a dollar is a dollar, so there is nothing to measure."""
    return Standing(limit, reading, reading.used, reading.resets_at, rate=1)


def window_standing(
    limit: Limit,
    reading: Reading,
    meter: Meter,
    usage: list[Response],
    tariff: Tariff,
    now: float,
    headless: bool = False,
) -> Standing:
    """`headless` says whether the work that is to be judged runs in a headless session."""
    used = reading.used
    resets_at = reading.resets_at
    unreported = between(usage, reading.at, now)
    while resets_at <= now:
        # An expired window starts again from 0, with the first request after it.
        used = 0
        unreported = between(usage, resets_at, now)
        resets_at = now + limit.seconds
        if unreported:
            resets_at = unreported[0].at + limit.seconds

    spent = tariff.total(unreported)
    rate = meter.rates.get(limit.name)
    if not rate:
        bound = None
        if limit.name in meter.gauges:
            bound = meter.gauges[limit.name].bound
        return Standing(limit, reading, used, resets_at, bound=bound, uncounted=spent)

    headless_rate = rate * meter.headless_factor(limit.name)
    spent_headless = tariff.total([response for response in unreported if response.headless])
    used += rate * limit.spend(spent.minus(spent_headless)) + headless_rate * limit.spend(spent_headless)
    if headless:
        rate = headless_rate
    return Standing(limit, reading, min(FULL, used), resets_at, rate, scatter=meter.scatter(limit.name))


def leaving_its_reserve(standings: Standings, job: Job) -> Standings:
    limits = [standing.limit for standing in standings.values()]
    return {
        name: replace(standing, limit=standing.limit.with_reserve(job.reserve_of(standing.limit, limits)))
        for name, standing in standings.items()
    }


def room_in(standings: Standings) -> Cost:
    """The most that work can spend before one of them stops it."""
    usd = load = inf
    for standing in standings.values():
        left = max(0, standing.limit.stops_at - standing.used)
        if standing.limit.is_budget:
            usd = min(usd, left)
        elif standing.rate:
            load = min(load, left / standing.rate)
    return Cost(usd, load)
