from math import ceil

import pytest

from tests.world import HOUR, OPUS, usage


def batch(world, agent=None, **how):
    world.turn(agent=agent, **how)
    inside = {"agent_id": agent} if agent else {}
    return world.hook("PostToolBatch", tool_calls=[], **inside).get("additionalContext")


@pytest.mark.parametrize("agent", [None, "a1"])
@pytest.mark.parametrize("points", [0.3, 1, 5])
def test_one_notice_in_time_even_with_no_rate_or_estimate(world, agent, points):
    world.used["five_hour"], world.points_per_turn, told = 40, points, []
    while world.used["five_hour"] < 99.9:
        for notice in (batch(world, agent) or "").splitlines():
            if "with no estimate" not in notice:
                told.append(((100 - world.used["five_hour"]) / points, notice))
    [(turns_left, notice)] = told
    assert 3 <= turns_left <= 15
    assert notice.startswith("claude-task: the 5h usage limit is at ")
    assert "\n" not in notice


def test_the_notice_of_one_limit_does_not_silence_another(world):
    world.configure("[seven_day]\nreserve = 10\n")
    world.plugin().measured(five=82, seven=89).stop()
    assert "7d" in world.prompt()
    told = [line for _ in range(16) for line in (batch(world) or "").splitlines()]
    assert sum("the 5h usage limit is at" in line for line in told) == 1


def go_on_past_any_line(world, turns):
    told = []
    for _ in range(turns):
        if "ask" in (asked := world.request()):
            world.answer(asked, "Go on", "request", usage=world.usage())
        told += (batch(world) or "").splitlines()
    return told


def test_the_plans_limit_is_told_of_after_a_yes_at_its_reserve(world):
    world.configure("[five_hour]\nreserve = 10\n")
    world.plugin().measured(five=75).prompt()
    assert sum("the 5h usage limit is at 9" in line for line in go_on_past_any_line(world, 24)) == 1


def test_a_weekly_reserve_that_was_reached_does_not_silence_the_news_of_paying(world):
    world.measured(five=99).work(4)
    world.now += 5 * HOUR
    world.configure("[seven_day]\nreserve = 10\n")
    world.used["seven_day"] = 90
    world.plugin().turn()
    world.prompt()
    go_on_past_any_line(world, 2)
    world.used["five_hour"] = 96
    assert any("paid extra usage" in line for line in go_on_past_any_line(world, 8))


def test_the_reset_is_told_of_the_window_that_filled(world):
    world.measured(five=92, seven=98.5).prompt()
    go_on_past_any_line(world, 8)
    world.hook("StopFailure", error="rate_limit")
    world.now = world.resets["five_hour"] + 60
    assert "has reset" in world.prompt("Your claude.ai usage limit has reset")


def test_it_is_told_again_on_a_human_prompt_only(world):
    world.measured(96).stop()
    assert "fills in about" in world.prompt()
    assert batch(world) is None
    assert world.prompt("<task-notification>x</task-notification>") is None
    assert world.prompt()


def test_a_cold_cache_brings_the_notice_forward(world):
    world.measured(60).turn(read=200_000)
    world.stop()
    assert world.prompt() is None
    world.now += HOUR + 1
    assert world.prompt()


def test_a_subagent_does_not_pay_for_the_conversations_cold_cache(world):
    world.measured(60).stop()
    world.turn(read=200_000)
    world.now += HOUR + 1
    assert batch(world, "a1") is None


def test_silence_when_the_reset_comes_first_or_has_passed(world):
    world.measured(94).stop()
    for seconds in (-10, 10):
        world.now = world.resets["five_hour"] + seconds
        assert world.prompt() is None


def test_a_jump_from_another_device_is_no_reason_for_a_notice(world):
    world.points_per_turn = 0.2
    world.measured(20).stop()
    notices = [batch(world) for _ in range(3)]
    world.burn(35)
    assert not any(notices + [batch(world) for _ in range(3)])


def test_the_week_is_watched_too(world):
    world.measured(seven=99.2).stop()
    assert "the 7d usage limit is at 99%" in world.prompt()


def test_one_tick_of_the_slow_weekly_meter_is_not_a_burn(world):
    world.points_per_turn = 0.2
    world.measured(seven=96.95).stop()
    assert not any(batch(world) for _ in range(9))


def test_extra_usage_is_named_once(world):
    assert "paid" not in world.measured(100).prompt()
    world.turn()
    assert "paid extra usage" in world.prompt()
    assert (batch(world), world.prompt()) == (None, None)


def test_the_conversation_and_each_agent_get_their_own_notice(world):
    world.measured(92).stop()
    for agent in (None, "a1", "a2"):
        assert batch(world, agent)
        assert batch(world, agent) is None


def test_the_last_point_is_announced_however_slow_the_burn(world):
    world.used["five_hour"], world.points_per_turn = 99, 0.001
    assert "the 5h usage limit is at 99%" in batch(world)


@pytest.mark.parametrize("context", [18_000, 150_000])
def test_the_notice_prices_a_turn_as_the_forecast_does(world, context):
    world.points_per_turn = 0.5
    world.measured()
    world.used["five_hour"] = 96 - world.points_for(OPUS, usage(read=context))
    world.turn(read=context)
    world.stop()
    model = world.learned()
    turns_left = 4 / (model["pct5h_per_usd"] * model["per_turn_usd"])
    assert f"fills in about {ceil(turns_left)} turns" in world.prompt()


def test_a_scheduled_prompt_is_not_a_humans(world):
    world.measured(96)
    world.hook("Stop", session_crons=[{"prompt": "check the build", "next_fire_at": 0}])
    assert world.prompt("typed")
    assert world.prompt("check the build") is None
    assert b"check the build" not in b"".join(world.files().values())


def test_a_notice_that_the_limit_kept_from_the_model_is_followed_by_the_true_state(world):
    world.measured(99)
    assert batch(world)
    world.hook("StopFailure", error="rate_limit")
    world.now = world.resets["five_hour"] + 60
    assert "no longer holds. Now: 5h ~0% / 7d 3%." in world.prompt("Your claude.ai usage limit has reset.")
    assert batch(world) is None


def test_a_rise_from_before_the_prompt_is_no_part_of_the_pace(world):
    world.points_per_turn = 0.2
    world.measured(78).stop()
    world.prompt()
    world.burn(7)
    assert not any(batch(world) for _ in range(3))
