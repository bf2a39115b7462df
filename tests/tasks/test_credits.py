"""When a subscriber's work is billed and when it only looks so, and prompts that are dear or nobody's."""

import json

import pytest

from tests.months import limit_row
from tests.stops.test_budgets import prompt
from tests.stops.test_money import counted
from tests.tasks.test_purses import route
from tests.world import FABLE, HOUR, OPUS, reply_row, usage


def respond(world, cache, model=OPUS, context=50_000, agent=None):
    world.now += 20
    tokens = usage(new=0, read=context, output=5_000)
    row = reply_row(f"m{next(world.serial)}", world.now, model, tokens, promptCacheRequested=cache)
    world.write(row, agent=agent)


def signed_in(world, used):
    world.configure("[budget]\nday = 0.3")
    world.write(route("login"))
    return world.measured(used)


def billed(world):
    return world.json("report")["billed_usd"]


@pytest.mark.parametrize("work", [{"model": FABLE}, {"context": 400_000}], ids=["Fable", "long context"])
def test_work_on_credits_is_billed_and_halted_though_the_meter_has_room(world, work):
    signed_in(world, 40)
    for _ in range(3):
        respond(world, "5m", **work)
    assert counted(world) == pytest.approx(billed(world), abs=0.01)
    assert billed(world) > 0.3
    assert world.used_now()["five_hour"] == 40
    assert "budget" in prompt(world)
    respond(world, "1h")
    assert not prompt(world)


@pytest.mark.parametrize(
    "work",
    [
        {"cache": "1h", "model": FABLE},
        {"cache": "1h", "context": 400_000},
        {"cache": "5m"},
        {"cache": "5m", "model": FABLE, "agent": "a"},  # a subagent always asks for the short cache
    ],
    ids=str,
)
def test_the_same_work_within_the_plan_is_not(world, work):
    signed_in(world, 40)
    for _ in range(3):
        respond(world, **work)
    assert (counted(world), billed(world), prompt(world)) == (0, 0, None)


@pytest.mark.parametrize("settings", [{"promptCacheTtl": "5m"}, {"env": {"FORCE_PROMPT_CACHING_5M": "1"}}])
def test_a_short_cache_that_the_user_chose_is_no_sign_of_credits(world, settings):
    (world.claude / "settings.json").write_text(json.dumps(settings))
    signed_in(world, 40)
    for _ in range(3):
        respond(world, "5m", FABLE)
    assert (counted(world), prompt(world)) == (0, None)


def all_that_is_said(world):
    world.prompt()
    said = [world.answered]
    world.hook("PostToolBatch")
    said += [world.answered, world.text("status"), world.text("work", "--turns", 3, "--dry-run")]
    return json.dumps(said)


@pytest.mark.parametrize(("cache", "is_paid"), [("1h", False), ("5m", True)], ids=["low priority", "extra"])
def test_work_on_a_full_meter_is_paid_for_unless_it_goes_at_low_priority(world, cache, is_paid):
    signed_in(world, 100)
    for _ in range(2):
        respond(world, cache)
        world.cost["s1"] += 0.11
        world.statusline(world.reading(), prompt_cache={"ttl": cache, "expires_at": int(world.now) + HOUR})
    assert counted(world) == pytest.approx(billed(world)) == 0.22 * is_paid
    assert ("extra usage" in all_that_is_said(world)) == is_paid


@pytest.mark.parametrize("in_flight", [0, 2])
def test_a_rejection_on_a_full_meter_is_no_paid_usage(world, in_flight):
    signed_in(world, 100)
    for agent in range(in_flight):
        respond(world, "5m", agent=f"a{agent}")
    world.now += 5
    world.write(limit_row(world.now, world.resets["five_hour"]))
    world.hook("StopFailure", error="rate_limit")
    world.statusline(world.reading(), cost={"total_cost_usd": world.cost["s1"], "total_api_duration_ms": 1})
    assert (counted(world), billed(world)) == (0, 0)
    assert "extra usage" not in all_that_is_said(world)


@pytest.mark.parametrize(("context", "asks"), [(300_000, True), (25_000, False)])
def test_a_costly_cold_prompt_is_asked_about_on_a_plan_with_only_a_week(world, context, asks):
    del world.used["five_hour"]
    world.work(120)
    world.turn(read=context)
    world.stop()
    world.now += 2 * HOUR
    assert ("ask" in world.relay("prompt", event={"origin": {"kind": "composer"}})) == asks


def told_of_the_limit(world):
    """From here on, only a human's prompt brings the notice again."""
    world.measured(96).stop()
    assert world.prompt()
    return world


@pytest.mark.parametrize("listed", [1_000, None], ids=["clipped", "whole"])
def test_a_long_scheduled_prompt_is_not_a_humans(world, listed):
    text = "".join(f"Check the queue of shard {n}.\n" for n in range(200))
    shown = f"{text[:listed]}… [+{len(text) - listed} chars]" if listed else text
    told_of_the_limit(world).hook("Stop", session_crons=[{"prompt": shown, "next_fire_at": 0}])
    assert world.prompt(text) is None
    assert world.prompt("Check the queue of shard 0.")


@pytest.mark.parametrize("tag", ["teammate-message", "cross-session-message", "channel"])
def test_nor_is_a_peers_or_a_channels_message(world, tag):
    assert told_of_the_limit(world).prompt(f'<{tag} from="ci">The build is red.</{tag}>') is None
    assert world.prompt(f"What does <{tag}> mean?")


@pytest.mark.parametrize("origin", ["peer", "channel", "scheduled"])
def test_nor_is_any_prompt_whose_origin_the_plugin_knows_to_be_a_machine(world, origin):
    told_of_the_limit(world)
    for kind, is_human in ((origin, False), ("composer", True)):
        world.relay("prompt", event={"origin": {"kind": kind}})
        assert bool(world.prompt("The build is red.")) == is_human


def test_a_budget_holds_on_a_client_whose_plugin_does_not_report_the_cache(world):
    world.configure("[budget]\nday = 1")
    world.write(route("login"))
    world.measured(40).plugin().prompt()
    replies = []
    for n in range(5):
        world.now += 20
        tokens = usage(new=0, output=5_000)
        world.write(reply_row(f"fable{n}", world.now, FABLE, tokens, promptCacheRequested="5m"))
        world.cost["s1"] += 0.3
        world.statusline(world.reading(), prompt_cache={"ttl": "5m", "expires_at": int(world.now) + 300})
        replies.append(world.request())
    assert "ask" in replies[-1]
