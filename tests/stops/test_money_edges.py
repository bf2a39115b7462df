"""Evidence of billing that is mixed, late or repeated."""

import json

import pytest

from claude_task.model.limits.bills import Bills, Charge, Counter, with_charges
from tests.months import limit_row
from tests.stops.test_budgets import on_a_key, prompt
from tests.stops.test_money import counted
from tests.tasks.test_credits import billed, respond, signed_in
from tests.tasks.test_purses import BEDROCK, work_off_plan
from tests.world import FABLE, HOUR, START, reply_row


def test_a_short_cache_is_no_sign_of_credits_where_the_sign_in_is_not_known(world):
    respond(world.measured(40), "5m", FABLE)
    assert billed(world) == 0


def test_a_headless_runs_long_cache_on_a_full_meter_is_no_sign_of_low_priority(world):
    signed_in(world, 100).now += 20
    world.write(reply_row("run", world.now, promptCacheRequested="1h", entrypoint="sdk-cli"))
    assert billed(world) == pytest.approx(0.04)


def test_work_that_goes_on_long_after_a_rejection_is_paid_for(world):
    respond(signed_in(world, 100), "5m")
    world.write(limit_row(world.now + 5, world.resets["five_hour"]))
    world.now += 600
    respond(world, "5m")
    assert billed(world) >= 0.11


def test_a_spent_budget_lets_no_fast_request_through_on_an_old_reading(world):
    signed_in(world, 40).work(5, speed="fast", shown=False)
    world.statusline(world.reading(), fast_mode=True)
    world.now += 2 * HOUR
    assert "budget" in prompt(world)


def test_a_local_model_goes_on_under_a_spent_budget_though_the_settings_name_a_key(world):
    (world.claude / "settings.json").write_text(json.dumps({"apiKeyHelper": "true"}))
    on_a_key(world, "day = 0.01")
    work_off_plan(world, 2, session="local", model="qwen3-coder:30b")
    assert (prompt(world, "local"), counted(world)) == (None, 0.04)


def test_a_rise_that_is_delivered_twice_counts_once():
    counter = Counter("s1").risen(1, 3, START).risen(1, 3, START).risen(1, 4, START)
    assert sum(counter.rises.values()) == 3


def test_a_response_that_is_read_again_adds_only_what_it_has_grown_by():
    bills = with_charges(Bills(), [Charge("m1", START, usd, "s1") for usd in (1, 3, 2)])
    assert sum(bills.written["s1"].values()) == 3


@pytest.mark.parametrize(
    ("model", "prices"),
    [(BEDROCK, ""), ("qwen3", "[prices.qwen3]\ninput = 4\noutput = 20")],
    ids=["a cloud id", "a model that the user has priced"],
)
def test_a_session_on_a_billed_model_is_halted_at_the_budget(world, model, prices):
    world.configure(f"[budget]\nday = 0.1\n{prices}")
    world.work(2)
    work_off_plan(world, 5, model=model)
    world.hook("PostToolBatch", "api")
    assert "budget" in world.answered["stopReason"]
