"""The checkpoint, as the plugin calls it: at the user's lines, and after a rejection."""

from functools import partial

import pytest

from claude_task.model.stop import stop_from
from tests.stops.test_budgets import MIDNIGHT, on_a_key
from tests.world import HOUR, START

RESET = START + 4 * HOUR
TYPED = {"origin": {"kind": "composer"}}
ESC = {"ms": 5_000}


def at_the_reserve(world, used=80):
    world.configure("[five_hour]\nreserve = 20")
    return world.plugin().measured(used)


def at_the_budget(world):
    on_a_key(world, "day = 0.2").plugin().work(4)
    return world


def answer(world, asked, choice, agent=None):
    label = next(option for option in asked["ask"]["options"] if option.startswith(choice))
    return world.request(agent=agent, ticket=asked["ticket"], answer={"text": label})


def test_the_plugin_asks_before_requests_only_once_a_line_is_set(world):
    world.configure("confirm_at = 50")
    assert world.relay("start")["checks"] is False
    world.configure("[seven_day]\nreserve = 5")
    assert world.relay("prompt", event=TYPED)["checks"] is True


def test_short_of_a_line_a_request_just_goes(world):
    assert at_the_reserve(world, 79).request() == {}


def test_with_the_plugin_the_hooks_leave_the_halt_to_it(world):
    at_the_reserve(world).relay("prompt", event=TYPED)
    for event in ("UserPromptSubmit", "PostToolBatch", "Stop"):
        world.hook(event)
        assert world.answered == {}


def test_all_agents_pause_behind_one_question_and_a_yes_gives_five_points(world):
    asked, queued = at_the_reserve(world).request(agent="a"), world.request(agent="b")
    assert asked["ask"]["options"] == ["Go on, up to 85%", "Wait until 12:00", "Stop"]
    assert "With no answer, it goes on at 12:00." in asked["ask"]["question"]
    assert asked["queue"] == queued["queue"]
    assert answer(world, asked, "Go on", "a") == {} == world.request(agent="b", ticket=queued["ticket"])
    world.work(4)
    assert world.request() == {}
    world.turn()
    assert "5h is at 85%, and your reserve begins at 80%" in world.request()["ask"]["question"]


def test_a_yes_reaches_no_further_than_its_question_said(world):
    asked = at_the_reserve(world).request(agent="a")
    world.work(6)
    world.request(agent="b")
    assert "Go on, up to 91%" in answer(world, asked, "Go on", "a")["ask"]["options"]


def test_a_wait_is_on_screen_asks_once_a_minute_and_ends_at_the_reset(world):
    paused = answer(world, at_the_reserve(world).request(), "Wait")
    assert "until 12:00" in paused["pause"]["text"]
    assert paused["pause"]["until"] == pytest.approx(world.now + 60, abs=1)
    world.work(8, session="s2")
    assert "pause" in world.request(agent="a")
    world.now = RESET - 200
    assert world.sit_out(paused, world.request) == {}
    assert RESET < world.now < RESET + 30


def test_a_yes_from_another_session_rings_the_bell_and_ends_the_pause(world):
    paused = answer(world, at_the_reserve(world).request(), "Wait")
    world.plugin("s2").turn("s2")
    asked = world.request("s2")
    world.request("s2", ticket=asked["ticket"], answer={"text": asked["ask"]["options"][0]})
    assert paused["bell"] == asked["bell"] == str(world.state / "bell") and (world.state / "bell").exists()
    assert world.request(ticket=paused["ticket"]) == {}
    world.work(6)
    assert "ask" in world.request()


def test_sessions_go_on_in_the_order_that_they_paused(world):
    at_the_reserve(world).plugin("s2").turn("s2")
    ends = [world.request(session)["ask"]["until"] for session in ("s2", "s1")]
    assert RESET < ends[0] < ends[1] < RESET + 30


def test_stop_ends_every_agent_until_the_user_types_again(world):
    assert "halted" in answer(world, at_the_reserve(world).request(), "Stop")["refusal"]
    assert "unfinished" in world.request(agent="a")["refusal"]
    world.hook("Stop", stop_hook_active=True)
    assert world.answered["continue"] is False
    world.relay("prompt", event={"origin": {"kind": "task-notification"}})
    assert "refusal" in world.request()
    world.relay("prompt", event=TYPED)
    assert "ask" in world.request()


@pytest.mark.parametrize("at_a_line", [at_the_reserve, at_the_budget])
def test_esc_lifts_nothing_and_ends_only_the_main_agents_turn(world, at_a_line):
    asked = at_a_line(world).request()
    assert "halted" in world.request(ticket=asked["ticket"], answer=ESC)["refusal"]
    closed_at = world.now
    request = partial(world.request, agent="a")
    assert "ask" in world.sit_out(request(), request)
    assert world.now - closed_at == pytest.approx(600, abs=30)


def test_words_in_place_of_a_choice_lift_nothing_and_are_passed_on(world):
    asked = at_the_reserve(world).request()
    assert "wrote: later" in world.request(ticket=asked["ticket"], answer={"text": "later"})["refusal"]
    assert "ask" in world.request()
    assert (
        "wrote: later" in world.request(agent="a", ticket=asked["ticket"], answer={"text": "later"})["submit"]
    )


@pytest.mark.parametrize(("hours_left", "goes_on"), [(5.8, True), (6.2, False)])
def test_an_unanswered_question_lets_work_go_on_only_within_six_hours(world, hours_left, goes_on):
    world.configure("[seven_day]\nreserve = 20")
    world.plugin().measured(seven=85)
    world.now = world.resets["seven_day"] - hours_left * HOUR
    world.turn()
    assert bool(world.request()["ask"]["until"]) == goes_on


def test_a_budgets_question_stays_past_midnight_unless_the_user_chose_to_wait(world):
    world.now = MIDNIGHT - HOUR
    asked = at_the_budget(world).request(agent="a")
    assert asked["ask"]["until"] is None and asked["ask"]["options"][0] == "Go on, up to $0.22"
    world.now = MIDNIGHT + 60
    assert "ask" in world.request(agent="b", ticket=asked["ticket"])
    assert answer(world, asked, "Wait", "a") == {}


def test_a_larger_budget_ends_a_pause(world):
    paused = answer(world, at_the_budget(world).request(), "Wait")
    world.configure("[budget]\nday = 5")
    assert world.request(ticket=paused["ticket"]) == {}


def test_under_dash_p_the_turn_ends_with_the_reason(world):
    at_the_reserve(world).plugin(is_interactive=False)
    assert "your reserve begins at 80%" in world.request()["refusal"]


@pytest.mark.parametrize(("at_a_line", "outcome"), [(at_the_reserve, "pause"), (at_the_budget, "refusal")])
def test_where_no_dialog_can_show_only_a_reserve_is_waited_out(world, at_a_line, outcome):
    asked = at_a_line(world).request()
    assert outcome in world.request(ticket=asked["ticket"], answer={"ms": 2})


def test_a_turn_that_has_just_parked_its_task_ends_without_a_question(world):
    at_the_reserve(world).relay("prompt", event=TYPED)
    world.prompt()
    world.json("Large", "--turns", 5)
    world.json("--wait")
    assert "still starts" in world.request()["refusal"]
    assert "ask" in world.request(agent="a")
    assert "Start it now" in world.wake()["submit"]


# Rejections


def rejected(world, agent="a", **fields):
    return world.request(agent=agent, step="rejected", **fields)


@pytest.fixture
def full(world):
    world.plugin().measured(50).json("work", "--turns", 5)
    world.work(3)
    world.used["five_hour"] = 100
    return world


def test_an_agents_rejected_request_is_sent_again_after_the_reset_and_is_on_record(full):
    paused = rejected(full)
    assert "sent again at 12:00" in paused["pause"]["text"]
    rejected(full, "b")
    full.now = RESET - 200
    assert "resend" in full.sit_out(paused, partial(rejected, full))
    assert RESET < full.now < RESET + 30
    full.work(2)
    assert len(full.json("report")["cut_offs"]) == 1
    assert full.text("--done") and "cut off" in full.text("history")


def test_it_is_sent_again_as_soon_as_another_is_served_and_is_still_a_cut_off(full):
    paused = rejected(full)
    full.now += 600
    full.turn()
    assert "resend" in rejected(full, ticket=paused["ticket"], another_was_served=True)
    assert len(full.json("report")["cut_offs"]) == 1


def test_a_late_service_is_tried_at_growing_intervals_for_six_hours(full):
    full.now = first_at = RESET - 60
    tries = []
    reply = rejected(full)
    while reply:
        full.now = stop_from(reply["ticket"]["stop"]).relief_at + 0.001
        tries.append(full.now)
        reply = rejected(full, resent=rejected(full, ticket=reply["ticket"])["resend"])
    assert 5 <= tries[1] - tries[0] < tries[6] - tries[5]
    assert 5.8 * HOUR < tries[-1] - first_at <= 6 * HOUR and len(tries) < 60


def test_a_request_that_first_meets_a_late_service_is_sent_again_too(full):
    full.turn()
    full.now = RESET + 10
    assert "pause" in rejected(full)


def test_an_attended_main_conversation_and_other_failures_are_left_to_the_client(full):
    assert rejected(full, agent=None) == {}
    full.used["five_hour"] = 99
    assert rejected(full) == {}


def test_on_extra_usage_a_failure_is_not_the_windows(full):
    usage = full.usage() | {"promptCache": {"ttl": "5m", "expiresAt": 1000 * (full.now + 200)}}
    assert full.relay("rejected", agent_id="a", usage=usage) == {}


def test_a_short_cache_that_the_user_has_set_is_no_sign_of_extra_usage(full, monkeypatch):
    monkeypatch.setenv("FORCE_PROMPT_CACHING_5M", "1")
    usage = full.usage() | {"promptCache": {"ttl": "5m", "expiresAt": 1000 * (full.now + 200)}}
    assert "pause" in full.relay("rejected", agent_id="a", usage=usage)


def test_a_reset_that_is_days_off_is_not_waited_for(full):
    full.used["seven_day"] = 100
    assert rejected(full) == {}


@pytest.mark.parametrize(("minutes_left", "waits"), [(9, True), (11, False)])
def test_under_dash_p_the_main_agent_too_waits_up_to_ten_minutes(full, minutes_left, waits):
    full.plugin(is_interactive=False).now = RESET - 60 * minutes_left
    assert ("pause" in rejected(full, agent=None)) == waits
