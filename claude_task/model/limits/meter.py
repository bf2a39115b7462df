"""Learns how load turns into percent, from the meter's rise between readings.

The unknowns are the logarithms of a rate and a headless factor for each window, and of a correction for
each model family and token kind, plus the rounding error of each window's last reading. Tracking that
error lets many whole-percent steps add up to a precise rate. How much one step counts depends on the
scatter that its window has shown.
"""

from collections import defaultdict
from math import exp, log, sqrt
from operator import attrgetter
from statistics import median
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from claude_task.model.cost.cost import Corrections, Cost
from claude_task.model.cost.load import load_parts
from claude_task.model.cost.names import FAMILIES
from claude_task.model.cost.prices import PriceList
from claude_task.model.cost.responses import Response, between, grouped, same_terms, total_tokens
from claude_task.model.cost.tariff import Tariff
from claude_task.model.limits.accounts import resets_alike
from claude_task.model.limits.kalman import Belief, Predict, Vector
from claude_task.model.limits.limit import FULL, WEEK, WINDOWS
from claude_task.model.limits.readings import RESET_JITTER_SECONDS, Reading, same_window
from claude_task.model.limits.scatter import STRETCH_POINTS, Scatter, change_of_plan

type Rate = Annotated[float, Meta(gt=0, le=1e15)]
LATEST_TIME = 1e11  # seconds; only damage gives a later one

# Standard deviations, chosen on the recorded and the simulated meters of docs/figures.md.
# The first is of log factors: how far the published formula may be off.
FORMULA_ERROR = dict.fromkeys(FAMILIES, 0.15) | {"output": 0.1, "cache_read": 0.5}
HEADLESS_ERROR = 0.5
FIRST_RATE_ERROR = 0.5
CHANGED_RATE_ERROR = 0.7
CHANGED_FAMILY_ERROR = 0.25
DRIFT_PER_POINT = 0.005
READING_ERROR = 0.4  # points, from rounding and lag

SMALLEST_FIRST_RISE = 2  # points; one point may be rounding alone
INFLATED = 1.5  # a new rate that predicts this many times a rise is replaced
STEEP_STEPS_FOR_A_RATE = 3
# In standard deviations. Use that no transcript holds makes rises too large far more often than too small.
ODDLY_LARGE = 2
ODDLY_SMALL = -3


class Gauge(Struct, frozen=True):
    """Where learning stands for one window."""

    anchor: Reading  # the start of the step being measured
    bound: Rate | None = None  # until there is a rate: it is at most this
    steep_rates: list[Rate] = []  # until there is a rate: the latest that seemed too steep
    scatter: Scatter = Scatter()
    is_a_guess: bool = False  # the rate may be another account's, until it is measured again


class Meter(Struct, frozen=True):
    belief: Belief = Belief()
    gauges: dict[str, Gauge] = {}
    learned_until: Annotated[float, Meta(ge=0, le=LATEST_TIME)] = 0

    def __post_init__(self) -> None:
        if not self.belief.is_square():
            raise ValueError("the covariance does not match the unknowns")
        for window, gauge in self.gauges.items():
            if window not in WINDOWS or window != gauge.anchor.window:
                raise ValueError(f"the gauge {window} is of no known window")
        for window in WINDOWS:
            if window in self.belief.mean and f"{window}_error" not in self.belief.mean:
                raise ValueError(f"the rate for {window} has no reading error")

    @property
    def rates(self) -> dict[str, float]:
        """Points per unit of corrected, interactive load, for the windows that have been measured."""
        return {name: exp(self.belief.mean[name]) for name in WINDOWS if name in self.belief.mean}

    @property
    def corrections(self) -> Corrections:
        return {name: exp(self.belief.mean.get(name, 0)) for name in FORMULA_ERROR}

    def headless_factor(self, window: str) -> float:
        """How much further headless work moves a window than the same load in an interactive session."""
        return exp(self.belief.mean.get(f"{window}_headless", 0))

    def scatter(self, window: str) -> float:
        """The standard deviation of the logarithm of real points over predicted ones."""
        if window not in self.gauges:
            return 0
        return self.gauges[window].scatter.measured


def needs_usage_since(meter: Meter, readings: list[Reading]) -> float:
    """The earliest response that learning from `readings` can depend on."""
    earliest = min(_gauge_for(meter, reading).anchor.at for reading in readings)
    return max(0, earliest)


def learn(meter: Meter, reading: Reading, usage: list[Response], prices: PriceList) -> Meter:
    """Take in the next reading. `usage` is every local response on this account's plan, in time order."""
    meter = replace(_doubting_a_new_weekday(meter, reading), learned_until=reading.at)
    gauge = _gauge_for(meter, reading)
    step = between(usage, gauge.anchor.at, reading.at)
    if not _is_measurable(gauge.anchor, reading, step):
        return _restart(meter, gauge, reading)
    if reading.window in meter.rates and not gauge.is_a_guess:
        return _refine(meter, gauge, reading, step, prices)
    return _first_rate(meter, gauge, reading, step, prices)


def _doubting_a_new_weekday(meter: Meter, reading: Reading) -> Meter:
    week = meter.gauges.get(WEEK.name)
    if reading.window != WEEK.name or week is None:
        return meter
    had_ended = WEEK.seconds <= reading.resets_at - week.anchor.resets_at <= LATEST_TIME
    if not had_ended or resets_alike(week.anchor, reading):
        return meter
    return replace(
        meter, gauges={name: replace(gauge, is_a_guess=True) for name, gauge in meter.gauges.items()}
    )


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
    if gauge:
        return Gauge(start, bound=gauge.bound)
    return Gauge(start)


def _is_measurable(anchor: Reading, reading: Reading, step: list[Response]) -> bool:
    if not same_window(anchor.resets_at, reading.resets_at):
        return False
    if not (0 <= anchor.used < FULL and 0 <= reading.used < FULL):
        return False
    # Parallel sessions deliver readings a point out of order; a larger drop is the vendor's doing.
    if reading.used < anchor.used - 1:
        return False
    if any(response.fast for response in step):
        return False
    return any(response.context or response.output for response in step)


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
    guessed_rise = meter.rates.get(reading.window, 0) * spent.load
    if (rise - 1) / INFLATED <= guessed_rise <= (rise + 1) * INFLATED:
        return _restart(meter, replace(gauge, is_a_guess=False), reading)
    if not _is_too_steep(reading, rise, spent):
        return _adopt(meter, reading, rise / spent.load)
    # One steep step is another device. Several in a row that agree with each other are a small plan.
    rates = [*gauge.steep_rates, rise / spent.load][-STEEP_STEPS_FOR_A_RATE:]
    if len(rates) == STEEP_STEPS_FOR_A_RATE and max(rates) <= 1.5 * min(rates):
        return _adopt(meter, reading, median(rates))
    return _restart(meter, replace(gauge, steep_rates=rates), reading)


def _adopt(meter: Meter, reading: Reading, rate: float) -> Meter:
    belief = meter.belief
    for window, gauge in meter.gauges.items():  # a plan sets all its windows
        if gauge.is_a_guess and {window, reading.window} <= meter.rates.keys():
            belief = belief.shift(window, log(rate / meter.rates[reading.window]))
    belief = belief.assume(reading.window, log(rate), FIRST_RATE_ERROR)
    belief = belief.assume(f"{reading.window}_headless", 0, HEADLESS_ERROR)
    for name, error in FORMULA_ERROR.items():
        if name not in belief.mean:
            belief = belief.assume(name, 0, error)
    belief = belief.assume(f"{reading.window}_error", 0, READING_ERROR)
    return _with(meter, belief, Gauge(reading))


def _refine(meter: Meter, gauge: Gauge, reading: Reading, step: list[Response], prices: PriceList) -> Meter:
    window = reading.window
    predict = _rise_model(window, step, prices)
    _, gradient = predict(meter.belief.mean | {"new_error": 0})
    expected = gradient[window]
    rise = reading.used - gauge.anchor.used
    if rise < 1 and expected < SMALLEST_FIRST_RISE:
        return _with(meter, meter.belief, gauge)

    # A new rate may include other devices, so a slower meter overrules it at once.
    if not gauge.scatter.is_known and expected > INFLATED * (rise + 1):
        return _adopt(meter, reading, meter.rates[window] * max(rise, 1) / expected)

    scatter = gauge.scatter.assumed
    belief = meter.belief.loosen(window, DRIFT_PER_POINT * sqrt(expected))
    belief = belief.assume("new_error", 0, READING_ERROR)
    surprise = belief.surprise(predict, rise, _noise(scatter, expected))
    if surprise > ODDLY_LARGE and _is_too_steep(reading, rise - 1, Tariff(prices).total(step)):
        return _restart(meter, gauge, reading)

    gauge = replace(gauge, anchor=reading, scatter=gauge.scatter.after_step(expected, rise))
    change = change_of_plan(gauge.scatter)
    if change is not None:
        meter = replace(meter, belief=_after_new_plan(meter.belief, window, change))
        return _restart(meter, Gauge(reading), reading)
    if not ODDLY_SMALL <= surprise <= ODDLY_LARGE:
        return _restart(meter, gauge, reading)
    # Sized by the larger of the two, so that a rise with little local spend behind it counts for little.
    belief = belief.observe(predict, rise, _noise(scatter, max(expected, rise)))
    return _with(meter, belief.move("new_error", f"{window}_error"), gauge)


def _noise(scatter: float, points: float) -> float:
    """A step's deviation in points. Those of small steps add up to the scatter of a whole stretch."""
    return scatter * sqrt(points * max(points, STRETCH_POINTS))


def _is_too_steep(reading: Reading, rise: float, spent: Cost) -> bool:
    return rise > reading.limit.steepest_per_usd * spent.usd


def _after_new_plan(belief: Belief, window: str, change: float) -> Belief:
    """A plan sets both windows. The cause may also be the weight of a family."""
    belief = belief.shift(window, change)
    deviations = dict.fromkeys(WINDOWS, CHANGED_RATE_ERROR) | dict.fromkeys(FAMILIES, CHANGED_FAMILY_ERROR)
    for name, deviation in deviations.items():
        if name in belief.mean:
            belief = belief.loosen(name, deviation)
    return belief


def _rise_model(window: str, step: list[Response], prices: PriceList) -> Predict:
    """The rise that `step` causes, as a function of the unknowns."""
    loads: dict[tuple[str, ...], float] = defaultdict(float)  # by the unknowns that multiply them
    for headless, responses in grouped(step, attrgetter("headless")).items():
        factors = [window]
        if headless:
            factors.append(f"{window}_headless")
        for batch in same_terms(responses):
            price = prices[batch[0].model]
            for kind, load in load_parts(price, total_tokens(batch)).items():
                loads[(*factors, price.family, kind)] += load

    def predict(unknown: Vector) -> tuple[float, Vector]:
        gradient = defaultdict(float, {"new_error": 1.0, f"{window}_error": -1.0})
        for factors, load in loads.items():
            names = [name for name in factors if name in unknown]
            points = load * exp(sum(unknown[name] for name in names))
            for name in names:
                gradient[name] += points
        return gradient[window] + unknown["new_error"] - unknown[f"{window}_error"], gradient

    return predict
