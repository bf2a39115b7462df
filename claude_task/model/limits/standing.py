"""Where each window stands now: its last reading, plus what was spent here since."""

from msgspec import Struct

from claude_task.model.cost.responses import Response, between
from claude_task.model.cost.tariff import Tariff
from claude_task.model.limits.meter import Meter
from claude_task.model.limits.readings import FRESH_SECONDS, FULL, WINDOW_SECONDS, Reading


class Standing(Struct, frozen=True):
    reading: Reading
    used: float
    resets_at: float
    rate: float | None = None  # points per unit of load, once measured
    bound: float | None = None  # before that: the most it can be
    uncounted: float = 0  # load since the reading that `used` lacks, for want of a rate

    @property
    def expired(self) -> bool:
        return self.resets_at != self.reading.resets_at

    def is_fresh(self, now: float) -> bool:
        return not self.expired and now - self.reading.at < FRESH_SECONDS


def standing(reading: Reading, meter: Meter, usage: list[Response], tariff: Tariff, now: float) -> Standing:
    used, resets_at, since = reading.used, reading.resets_at, between(usage, reading.at, now)
    while resets_at <= now:
        # An expired window starts again from 0, with the first request after it.
        since = between(usage, resets_at, now)
        used, resets_at = 0, (since[0].at if since else now) + WINDOW_SECONDS[reading.window]
    load = tariff.total(since).load
    if rate := meter.rates.get(reading.window):
        return Standing(reading, min(FULL, used + rate * load), resets_at, rate)
    gauge = meter.gauges.get(reading.window)
    return Standing(reading, used, resets_at, bound=gauge.bound if gauge else None, uncounted=load)
