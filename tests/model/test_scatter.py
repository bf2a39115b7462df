"""The meter model on seeded meters that are noisy, shared with other devices, or stored with damage."""

import json
from math import exp, inf, isfinite, nan
from pathlib import Path
from random import Random
from statistics import fmean

import msgspec
import pytest

from claude_task.model.cost.cost import Cost
from claude_task.model.cost.responses import Response
from claude_task.model.cost.tariff import Tariff
from claude_task.model.decision.projection import Demand, project
from claude_task.model.limits.limit import FIVE_HOURS, HOUR, WEEK
from claude_task.model.limits.meter import Meter, learn
from claude_task.model.limits.readings import Reading
from claude_task.model.limits.standing import window_standing
from claude_task.store.files import decode
from claude_task.store.prices import load_prices

PRICES = load_prices({})
FORMAT_1 = Path(__file__).parents[1] / "samples" / "state-v1" / "meter.json"


def response(at, headless=False):
    return Response("", "", at, "s", "opus", 0, 0, 5_000, 200_000, 4_000, 205_000, headless=headless)


class Account:
    """Each task moves the meters by its own random factor. Every turn gives whole-percent readings."""

    def __init__(self, seed=0, noise=0, meter=None):
        self.dice, self.noise, self.meter = Random(seed), noise, meter or Meter()
        self.now, self.usage, self.points_per_turn = 1_800_001_000, [], 0.7
        self.used = {FIVE_HOURS: 0, WEEK: 0}
        self.resets = {limit: self.now + limit.seconds for limit in self.used}

    def task(self, turns=8, headless=False, factor=1):
        points = self.points_per_turn * factor * exp(self.dice.gauss(0, self.noise))
        for _ in range(turns):
            self.now += 30
            self.usage.append(response(self.now, headless))
            for limit, share in ((FIVE_HOURS, 1), (WEEK, 1 / 6)):
                if self.used[limit] > 90:
                    self.now = self.resets[limit] + 1
                if self.now > self.resets[limit]:
                    self.used[limit], self.resets[limit] = 0, self.now + limit.seconds
                self.used[limit] += points * share
                self.meter = learn(self.meter, self.reading(limit), self.usage, PRICES)
        return points * turns

    def tasks(self, count, **how):
        for _ in range(count):
            self.task(**how)
        return self

    def reading(self, limit):
        return Reading(limit.name, min(100, int(self.used[limit])), self.resets[limit], self.now)

    def standing(self, limit=FIVE_HOURS, unreported=(), headless=False):
        tariff = Tariff(PRICES, self.meter.corrections)
        reading = self.reading(limit)
        return window_standing(limit, reading, self.meter, list(unreported), tariff, self.now + 9, headless)

    def cost(self, turns):
        return Tariff(PRICES, self.meter.corrections).total([response(0)]).times(turns)

    def points(self, turns, bad_case):
        return project(self.standing(), Demand(self.cost(turns), self.cost(turns * bad_case)), Cost()).points

    def predicted_over_real(self):
        return self.standing().amount(self.cost(1)) / self.points_per_turn


@pytest.mark.parametrize("forecast_error", [0, 0.4])
def test_the_bad_case_covers_nine_tasks_in_ten_on_a_noisy_meter(forecast_error):
    account, bad_case = Account(noise=0.4).tasks(20), exp(1.28 * forecast_error)
    covered, covered_without_scatter = [], []
    for _ in range(400):
        points = account.points(8 * exp(account.dice.gauss(0, forecast_error)), bad_case)
        real = account.task(8)
        covered.append(real <= points.high)
        covered_without_scatter.append(real <= points.expected * bad_case)
    assert fmean(covered) == pytest.approx(0.9, abs=0.04)
    assert fmean(covered_without_scatter) < 0.84


def test_a_precise_meter_adds_next_to_nothing_to_the_bad_case():
    points = Account().tasks(20).points(8, bad_case=2)
    assert points.high == pytest.approx(2 * points.expected, rel=0.005)


@pytest.mark.parametrize("seed", range(3))
def test_noise_is_not_taken_for_a_new_plan(seed):
    account = Account(seed, noise=0.35).tasks(25)
    for _ in range(80):
        account.task()
        assert account.predicted_over_real() == pytest.approx(1, abs=0.25)


@pytest.mark.parametrize("change", [0.25, 4])
@pytest.mark.parametrize("seed", range(3))
def test_a_new_plan_is_followed_within_one_window_on_a_noisy_meter(seed, change):
    account = Account(seed, noise=0.3).tasks(40)
    account.points_per_turn *= change
    points = 0
    while points < 90:
        points += account.task(round(8 / change))
    assert account.predicted_over_real() == pytest.approx(1, abs=0.3)


@pytest.mark.parametrize("change", [0.25, 0.5, 2, 4])
def test_the_week_follows_a_new_plan_within_one_five_hour_window(change):
    account = Account().tasks(40)
    account.points_per_turn *= change
    account.tasks(16, turns=round(8 / change))
    weekly_points = account.standing(WEEK).amount(account.cost(6))
    assert weekly_points == pytest.approx(account.points_per_turn, rel=0.15)


def test_a_spell_of_work_on_another_device_barely_moves_the_rate():
    account = Account().tasks(20).tasks(1, factor=5).tasks(1)
    assert account.predicted_over_real() == pytest.approx(1, abs=0.1)


def test_a_reset_time_that_changes_early_starts_a_fresh_measurement():
    account = Account().tasks(5)
    before = account.meter.rates[FIVE_HOURS.name]
    account.used[FIVE_HOURS] += 1
    account.resets[FIVE_HOURS] -= HOUR
    account.task(1)
    assert account.meter.rates[FIVE_HOURS.name] == pytest.approx(before, rel=0.001)
    assert account.meter.gauges[FIVE_HOURS.name].anchor == account.reading(FIVE_HOURS)


def test_headless_work_has_its_own_rate_in_estimates_and_in_unreported_spend():
    account = Account()
    for _ in range(6):
        account.tasks(2).tasks(2, headless=True, factor=1.6)
    assert account.predicted_over_real() == pytest.approx(1, abs=0.05)
    assert account.standing(headless=True).rate / account.standing().rate == pytest.approx(1.6, abs=0.1)

    unreported = [response(account.now + 1), response(account.now + 2, headless=True)]
    for headless in (False, True):
        rise = account.standing(unreported=unreported, headless=headless).used - account.standing().used
        assert rise == pytest.approx(2.6 * account.points_per_turn, rel=0.05)


def test_the_stored_meter_stays_small():
    meter = Account(noise=0.4).tasks(250).meter
    stored = json.dumps(msgspec.to_builtins(meter))
    assert len(stored) < 8_000
    assert msgspec.convert(json.loads(stored), Meter) == meter


def test_a_format_1_meter_keeps_its_rates_and_learns_a_headless_factor():
    meter = msgspec.convert(decode(FORMAT_1.read_bytes(), "", "meter"), Meter)
    assert meter.rates == pytest.approx({"five_hour": 62.696, "seven_day": 6.966}, abs=0.001)
    assert meter.headless_factor("five_hour") == 1

    account = Account(meter=meter)
    account.points_per_turn = meter.rates["five_hour"] * account.cost(1).load
    account.tasks(4, turns=2).tasks(6, turns=2, headless=True, factor=1.5)
    assert account.meter.headless_factor("five_hour") > 1.3


def damaged(value):
    """Copies of stored JSON, each with one value made impossible, or one name changed."""
    if isinstance(value, dict):
        for name, inner in value.items():
            rest = {other: kept for other, kept in value.items() if other != name}
            yield rest | {"fortnight": inner}
            for copy in damaged(inner):
                yield rest | {name: copy}
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            for copy in damaged(inner):
                yield [*value[:index], copy, *value[index + 1 :]]
    else:
        yield from (-19, 0, 999, 1e300, nan, -inf, "fortnight")


def test_a_damaged_meter_is_refused_or_harmless():
    accepted = 0
    for fields in damaged(json.loads(json.dumps(msgspec.to_builtins(Account().tasks(4).meter)))):
        try:
            meter = msgspec.convert(fields, Meter)
        except ValueError:
            continue
        accepted += 1
        account = Account(meter=meter)
        account.now, account.points_per_turn = account.now + 1_000, 7
        account.used = {FIVE_HOURS: 22, WEEK: 3}
        account.task(3)
        assert isfinite(project(account.standing(), Demand(account.cost(5), account.cost(9)), Cost()).peak)
    assert accepted
