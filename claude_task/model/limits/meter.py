"""Learns how load turns into percent, from the meter's rise between readings.

The unknowns are the logarithms of a rate for each window and of a correction for each model family and
token kind, plus the rounding error of each window's last reading. Tracking that error lets many
whole-percent steps add up to a precise rate.
"""

from collections import defaultdict
from math import exp, log
from statistics import median

from msgspec import Struct
from msgspec.structs import replace

from claude_task.model.cost.load import Corrections, load_parts
from claude_task.model.cost.prices import FAMILIES, PriceList
from claude_task.model.cost.responses import Response, between, same_terms, total_tokens
from claude_task.model.cost.tariff import Tariff
from claude_task.model.limits.kalman import Belief, Predict, Vector
from claude_task.model.limits.limit import FULL, WINDOWS
from claude_task.model.limits.readings import RESET_JITTER_SECONDS, Reading, same_window

# The noise settings were chosen with one real account's recorded meter in view (docs/figures.md).
# Standard deviations. The first is of log factors: how far the published formula may be off.
FORMULA_ERROR = dict.fromkeys(FAMILIES, 0.15) | {"output": 0.1, "cache_read": 0.5}
FIRST_RATE_ERROR = 0.5
NEW_PLAN_ERROR = 1.0
CHANGED_RATE_ERROR = 0.7
CHANGED_FAMILY_ERROR = 0.25
DRIFT_PER_STEP = 0.01
READING_ERROR = 0.45  # points, from rounding and lag
STEP_ERROR = 0.08  # share of a step, from requests that no transcript holds

SMALLEST_FIRST_RISE = 2  # points; one point may be rounding alone
ODD = 3  # standard deviations
ODD_STEPS_FOR_A_NEW_RATE = 3
ODD_LEAN, LEAN_MEMORY = 4.5, 0.85


class Gauge(Struct, frozen=True):
    """Where learning stands for one window."""

    anchor: Reading  # the start of the step being measured
    confirmed: bool = False  # the rate rests on more than one step
    bound: float | None = None  # the rate is at most this
    lean: float = 0  # the latest surprises, added up; it stays near 0 while the rate is right
    odd_rates: list[float] = []  # from the latest steps, if they disagreed with the rate


class Meter(Struct, frozen=True):
    belief: Belief = Belief()
    gauges: dict[str, Gauge] = {}
    learned_until: float = 0

    @property
    def rates(self) -> dict[str, float]:
        """Points per unit of corrected load, for the windows that have been measured."""
        return {name: exp(self.belief.mean[name]) for name in WINDOWS if name in self.belief.mean}

    @property
    def corrections(self) -> Corrections:
        return {name: exp(self.belief.mean.get(name, 0)) for name in FORMULA_ERROR}


def needs_usage_since(meter: Meter, readings: list[Reading]) -> float:
    """The earliest response that learning from `readings` can depend on."""
    return min(_gauge_for(meter, reading).anchor.at for reading in readings)


def learn(meter: Meter, reading: Reading, usage: list[Response], prices: PriceList) -> Meter:
    """Take in the next reading. `usage` is every local response, in time order."""
    meter = replace(meter, learned_until=reading.at)
    gauge = _gauge_for(meter, reading)
    if not same_window(gauge.anchor.resets_at, reading.resets_at):
        return _after_another_account(meter, reading)
    step = between(usage, gauge.anchor.at, reading.at)
    rise = reading.used - gauge.anchor.used
    # Parallel sessions deliver readings a point out of order; a larger drop is the vendor's doing.
    dropped = rise < -1
    full = FULL in (reading.used, gauge.anchor.used)
    if dropped or full or not step or any(response.fast for response in step):
        return _restart(meter, gauge, reading)
    if reading.window in meter.rates:
        return _refine(meter, gauge, reading, step, prices)
    return _first_rate(meter, gauge, reading, step, prices)


def _gauge_for(meter: Meter, reading: Reading) -> Gauge:
    gauge = meter.gauges.get(reading.window)
    if gauge and reading.at < gauge.anchor.resets_at - RESET_JITTER_SECONDS:
        return gauge
    if gauge and same_window(gauge.anchor.resets_at, reading.resets_at):
        return gauge
    if gauge and reading.window in meter.rates:
        return replace(gauge, anchor=reading)
    # With no rate yet, the local spend since the window began is the best evidence there is.
    start = reading._replace(used=0, at=reading.resets_at - reading.limit.seconds)
    return Gauge(start, bound=gauge.bound if gauge else None)


def _after_another_account(meter: Meter, reading: Reading) -> Meter:
    """The window changed before its time. Keep the rate as a guess that the next steps will overrule."""
    if reading.window in meter.rates:
        meter = replace(meter, belief=meter.belief.loosen(reading.window, NEW_PLAN_ERROR))
    return _restart(meter, Gauge(reading), reading)


def _restart(meter: Meter, gauge: Gauge, reading: Reading) -> Meter:
    """Measure from `reading` on, having learned nothing from the way there."""
    belief = meter.belief.assume(f"{reading.window}_error", 0, READING_ERROR)
    return _with(meter, belief, replace(gauge, anchor=reading))


def _with(meter: Meter, belief: Belief, gauge: Gauge) -> Meter:
    return replace(meter, belief=belief, gauges=meter.gauges | {gauge.anchor.window: gauge})


def _first_rate(
    meter: Meter, gauge: Gauge, reading: Reading, step: list[Response], prices: PriceList
) -> Meter:
    spent = Tariff(prices, meter.corrections).total(step)
    rise = max(0, reading.used - gauge.anchor.used)
    bound = (rise + 1) / spent.load
    gauge = replace(gauge, bound=min(bound, gauge.bound or bound))
    if rise < SMALLEST_FIRST_RISE:
        return _with(meter, meter.belief, gauge)
    if rise / spent.usd <= reading.limit.steepest_per_usd:
        return _adopt(meter, reading, rise / spent.load)
    return _doubt(meter, gauge, reading, rise / spent.load)


def _refine(meter: Meter, gauge: Gauge, reading: Reading, step: list[Response], prices: PriceList) -> Meter:
    spent = Tariff(prices, meter.corrections).total(step)
    rise, expected = reading.used - gauge.anchor.used, meter.rates[reading.window] * spent.load
    if rise < 1 and expected < SMALLEST_FIRST_RISE:
        return _with(meter, meter.belief, gauge)
    belief = meter.belief.loosen(reading.window, DRIFT_PER_STEP).assume("new_error", 0, READING_ERROR)
    predict, noise = _rise_model(reading.window, step, prices), STEP_ERROR * expected
    surprise = belief.surprise(predict, rise, noise)
    # A first rate may include other devices, so a slower meter overrules it at once.
    if surprise > ODD or (surprise < -ODD and gauge.confirmed):
        if (rise - 1) / spent.usd > reading.limit.steepest_per_usd:
            return _restart(meter, gauge, reading)
        return _doubt(meter, gauge, reading, max(rise, 0.5) / spent.load)
    lean = LEAN_MEMORY * gauge.lean + surprise
    if abs(lean) > ODD_LEAN:  # no one step is odd, but they keep missing on the same side
        belief, lean = _unsettled(belief), 0
    belief = belief.observe(predict, rise, noise).move("new_error", f"{reading.window}_error")
    return _with(meter, belief, Gauge(reading, gauge.confirmed or abs(surprise) < 1, lean=lean))


def _doubt(meter: Meter, gauge: Gauge, reading: Reading, rate: float) -> Meter:
    """One odd step is another device. Several in a row that agree with each other are a new plan."""
    rates = [*gauge.odd_rates, rate][-ODD_STEPS_FOR_A_NEW_RATE:]
    if len(rates) < ODD_STEPS_FOR_A_NEW_RATE or max(rates) > 1.5 * min(rates):
        return _restart(meter, replace(gauge, odd_rates=rates), reading)
    return _adopt(replace(meter, belief=_unsettled(meter.belief)), reading, median(rates))


def _unsettled(belief: Belief) -> Belief:
    """Something has changed: a plan, which sets both windows, or the weight of a family."""
    deviations = dict.fromkeys(WINDOWS, CHANGED_RATE_ERROR) | dict.fromkeys(FAMILIES, CHANGED_FAMILY_ERROR)
    for name, deviation in deviations.items():
        if name in belief.mean:
            belief = belief.loosen(name, deviation)
    return belief


def _adopt(meter: Meter, reading: Reading, rate: float) -> Meter:
    belief = meter.belief.assume(reading.window, log(rate), FIRST_RATE_ERROR)
    for name, error in FORMULA_ERROR.items():
        if name not in belief.mean:
            belief = belief.assume(name, 0, error)
    return _restart(replace(meter, belief=belief), Gauge(reading), reading)


def _rise_model(window: str, step: list[Response], prices: PriceList) -> Predict:
    """The rise that `step` causes, as a function of the unknowns."""
    loads: dict[tuple[str, str], float] = defaultdict(float)
    for batch in same_terms(step):
        price = prices[batch[0].model]
        for kind, load in load_parts(price, total_tokens(batch)).items():
            loads[price.family, kind] += load

    def predict(unknown: Vector) -> tuple[float, Vector]:
        gradient = defaultdict(float, {"new_error": 1.0, f"{window}_error": -1.0})
        for (family, kind), load in loads.items():
            names = [name for name in (window, family, kind) if name in unknown]
            points = load * exp(sum(unknown[name] for name in names))
            for name in names:
                gradient[name] += points
        return gradient[window] + unknown["new_error"] - unknown[f"{window}_error"], gradient

    return predict
