"""Brings the meter model up to date with the readings, and says where each window stands."""

from bisect import insort
from typing import NamedTuple

from claude_task.model.cost.prices import PriceList
from claude_task.model.cost.responses import Response, when
from claude_task.model.cost.tariff import Tariff
from claude_task.model.limits.meter import Meter, learn, needs_usage_since
from claude_task.model.limits.readings import Limits, Reading
from claude_task.model.limits.standing import Standing, standing
from claude_task.model.live import cache_seconds
from claude_task.store import live
from claude_task.store.home import Home
from claude_task.tasks.library import Library

# A response's rows reach the disk when its stream ends, so younger readings are learned afresh each time.
LATE_ROWS_SECONDS = 900
# Unless the step is so long that a few late rows cannot matter, and re-reading it would be slow.
LONG_FIRST_STEP = 1_000


class Metered(NamedTuple):
    lasting: Meter  # from the readings whose responses are all on disk
    current: Meter
    standings: dict[str, Standing]


def measure(
    home: Home, stored: Meter, limits: Limits, library: Library, prices: PriceList, now: float
) -> Metered:
    logged = [reading for reading in live.logged_readings(home, stored.learned_until) if reading.at <= now]
    latest = [
        reading for reading in limits.values() if reading not in logged and reading.at > stored.learned_until
    ]
    if not (logged or limits):
        return Metered(stored, stored, {})
    since = [reading.at for reading in limits.values()]
    usage = library.since(min([*since, needs_usage_since(stored, logged + latest or list(limits.values()))]))
    cutoff = now - LATE_ROWS_SECONDS
    if logged and not stored.gauges and len(usage) > LONG_FIRST_STEP:
        cutoff = max(cutoff, logged[0].at)
    lasting = _learn_all(stored, [reading for reading in logged if reading.at <= cutoff], usage, prices)
    recent = sorted([reading for reading in logged if reading.at > cutoff] + latest, key=when)
    if recent and (unwritten := _unwritten(home, limits, usage, now)):
        insort(usage, unwritten, key=when)
    current = _learn_all(lasting, recent, usage, prices)
    tariff = Tariff(prices, current.corrections)
    standings = {name: standing(reading, current, usage, tariff, now) for name, reading in limits.items()}
    return Metered(lasting, current, standings)


def _learn_all(meter: Meter, readings: list[Reading], usage: list[Response], prices: PriceList) -> Meter:
    for reading in readings:
        meter = learn(meter, reading, usage, prices)
    return meter


def _unwritten(home: Home, limits: Limits, usage: list[Response], now: float) -> Response | None:
    """The response behind the newest reading, if it is not on disk yet. Often it is the one calling us."""
    newest = max(limits.values(), key=when, default=None)
    seen = live.load_snapshot(home, newest.session) if newest and now - newest.at < 60 else None
    if not seen or not seen.last_output:
        return None
    responded_at = seen.cache_expires_at - cache_seconds(seen.cache_lasts_an_hour)
    if seen.cache_expires_at and now - responded_at > LATE_ROWS_SECONDS:  # the reading came from a subagent
        return None
    if any((r.session, r.context) == (seen.session, seen.context) for r in usage):
        return None
    context, read = int(seen.context), int(seen.last_read)
    counts = 0, 0, context - read, read, int(seen.last_output), context
    return Response("", "", seen.at, seen.session, seen.model, *counts, fast=seen.fast)
