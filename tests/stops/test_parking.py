"""Parked tasks: they outlive whatever happens meanwhile, and start once."""

from functools import partial

import pytest

from tests.tasks.test_purses import Login
from tests.world import DAY, HOUR, START, TURN_USD

RESET = START + 4 * HOUR


def park(world, turns=20, session="s1", description="Large"):
    world.plugin(session).json(description, "--turns", turns, session=session)
    world.json("--wait", session=session)
    world.stop(session=session)
    return world


def states(world):
    return [(task["description"], task["state"]) for task in world.json("status")["tasks"]]


def test_a_parked_task_wakes_once_after_the_reset(world):
    park(world.measured(95))
    assert '"Large" will start at 12:00' in world.screen()
    assert "⏸ until 12:00" in world.statusline(world.reading())
    woken = world.wake()
    assert RESET < world.now < RESET + 30
    assert "Start it now" in woken["submit"] and 'OK "Large"' in woken["notify"]
    assert world.screen() == f"claude-task: {woken['notify']}"
    assert states(world) == [("Large", "running")]
    assert "⏸" not in world.statusline(world.reading())
    assert "submit" not in world.wake()


def test_side_work_neither_ends_the_wait_nor_is_charged_to_it(world):
    park(world.measured(80))
    told = []
    for _ in range(2):
        told.append(world.prompt("a side question"))
        world.agent(f"side{len(told)}")
        world.task(2, 2)
        world.stop()
    assert "! claude-task --cancel" in told[0] and "Large" not in (told[1] or "")
    world.hook("Interrupt")
    assert "Start it now" in world.wake()["submit"]
    world.work(3)
    actual = world.json("--done")["actual"]
    assert (actual["turns"], actual["agents"]) == (3, 0)


def side_task_with_an_agent(world, at=RESET - 60):
    park(world.measured(60))
    world.now = at
    world.prompt("something else")
    world.json("Side", "--turns", 2, "--agents", 1)
    assert not world.launch("call")
    world.hook("SubagentStart", agent_id="a1", agent_type="general-purpose")
    world.work(2)
    world.turn(agent="a1")


@pytest.mark.parametrize("is_interrupted", [False, True])
def test_it_waits_for_a_side_task_whose_agents_still_run(world, is_interrupted):
    side_task_with_an_agent(world)
    if is_interrupted:
        world.hook("Interrupt")
    else:
        world.stop(running=["a1"])
    for _ in range(4):
        world.turn(agent="a1", seconds=300)
        assert "submit" not in world.relay("idle")
    world.hook("SubagentStop", agent_id="a1")
    world.prompt("<task-notification>")
    world.work(1)
    world.stop()
    assert "Start it now" in world.relay("idle")["submit"]
    [side] = world.history()
    assert (side["actual"]["turns"], side["actual"]["agents_usd"]) == (3, pytest.approx(5 * TURN_USD))


@pytest.mark.parametrize(("agent", "seconds"), [(None, 600), ("a1", 1800)], ids=["a chat", "endless agents"])
def test_other_work_puts_it_off_only_so_long(world, agent, seconds):
    side_task_with_an_agent(world)
    world.stop(running=["a1"])
    while "submit" not in world.relay("idle") and world.now < RESET + HOUR:
        world.prompt("check again")
        world.turn(agent=agent, seconds=100)
        world.stop(running=["a1"])
    assert world.now == pytest.approx(RESET + seconds + 60, abs=60)


@pytest.mark.parametrize("at", [RESET - 60, RESET - 2 * HOUR], ids=["at work", "waiting for the reset"])
def test_but_not_for_agents_that_stay_silent_after_the_reset(world, at):
    side_task_with_an_agent(world, at)
    world.stop(running=["a1"])
    assert "Start it now" in world.wake()["submit"]
    assert world.now == pytest.approx(RESET + 600, abs=30)


def test_agents_that_have_long_waited_for_the_reset_get_time_to_go_on(world):
    side_task_with_an_agent(world, RESET - 2 * HOUR)
    world.stop(running=["a1"])
    world.now = RESET + 60
    assert "submit" not in world.relay("idle")


def test_so_do_those_of_a_side_task_that_began_well_after_the_reset(world):
    park(world.measured(60))
    world.now = RESET + 900
    world.prompt("something else")
    world.json("Side", "--turns", 2, "--agents", 1)
    assert not world.launch("call")
    world.work(2)
    world.stop(running=["a1"])
    assert "Start it now" in world.wake()["submit"]
    assert world.now == pytest.approx(RESET + 900 + 600, abs=30)


def test_another_sessions_agents_do_not_hold_it_up(world):
    park(world.measured(60))
    world.now = RESET - 60
    world.prompt("something else")
    world.json("Side", "--turns", 2)
    world.work(2)
    world.hook("Interrupt")
    assert not world.launch("call", session="s2")
    world.now = RESET + 60
    assert "Start it now" in world.relay("idle")["submit"]


def test_nor_is_it_its_own_side_task_once_its_prompt_was_lost(world):
    park(world.measured(60))
    world.now = RESET - 60
    assert not world.launch("call")
    for seconds in (60, 180):
        world.now = RESET + seconds
        assert "Start it now" in world.relay("idle")["submit"]


def test_a_task_that_is_parked_midway_keeps_its_own_work(world):
    world.plugin().measured(30).json("Large", "--turns", 10)
    world.work(4)
    world.json("--wait")
    world.work(5)
    world.wake()
    world.work(3)
    assert world.json("--done")["actual"]["turns"] == 7
    assert len(world.history()) == 1


def test_several_tasks_wake_in_order_and_a_turn_apart(world):
    park(park(world.measured(95), description="First"), description="Second")
    assert '"First" and 1 more' in world.screen()
    world.now = RESET + 30
    first = world.relay("idle")["submit"]
    assert "submit" not in world.relay("idle")
    world.prompt(first)
    assert "First" in first and "Second" in world.relay("idle")["submit"]


def test_a_prompt_that_was_lost_with_its_client_is_offered_again(world):
    park(world.measured(95))
    world.now = RESET + 30
    world.relay("idle")
    world.hook("SessionEnd")
    assert "Start it now" in world.wake()["submit"]
    assert states(world) == [("Large", "running")]


@pytest.mark.parametrize("way_out", [["--cancel"], ["--approve"], ["Large", "--turns", 1]], ids=str)
def test_each_way_out_ends_the_wait(world, way_out):
    park(world.measured(95)).json(*way_out)
    assert "submit" not in world.wake()
    assert world.now < RESET - HOUR


def test_cancel_takes_the_open_task_and_then_the_latest_that_is_parked(world):
    park(park(world.measured(95), description="First"), description="Second").json("Open", "--turns", 1)
    assert [world.json("--cancel")["cancelled"] for _ in range(3)] == ["Open", "Second", "First"]


def test_a_second_wait_and_a_dialog_that_is_declined_leave_it_parked(world):
    park(world.measured(95))
    assert world.json("--wait")["parked_until"] == RESET
    world.hook("PreToolUse", tool_name="Bash", tool_input={"command": "claude-task --approve"})
    assert states(world) == [("Large", "parked")]


def test_it_follows_its_conversation_and_no_other_session_starts_it(world):
    park(world.measured(95))
    world.write({"type": "continued-in", "continuedInSessionId": "between"})
    world.write({"type": "continued-in", "continuedInSessionId": "moved"}, session="between")
    world.relay("idle", "other")
    assert world.screen("other") == ""
    world.relay("idle", "other", is_new=True)
    assert "claude --resume moved" in world.screen("other")
    world.now = RESET + 30
    assert ["submit" in world.relay("idle", session) for session in ("other", "s1", "moved")] == [0, 0, 1]


def test_a_session_in_another_folder_is_not_told(world):
    park(world.measured(95))
    world.relay("idle", "other", is_new=True, cwd=str(world.root))
    assert world.screen("other") == ""


@pytest.mark.parametrize(("hours_late", "asks"), [(0.9, False), (1.1, True)])
def test_a_resumed_session_takes_it_up_and_asks_first_if_it_is_overdue(world, hours_late, asks):
    park(world.measured(95)).hook("SessionEnd")
    world.now = RESET + hours_late * HOUR
    reply = world.relay("idle", is_new=True)
    assert ("ask" in reply, "submit" in reply) == (asks, not asks)


def test_a_task_is_not_overdue_for_waiting_behind_its_sessions_work(world):
    park(world.measured(95))
    world.now = RESET + 2 * HOUR
    world.work(1)
    assert "submit" in world.relay("idle")


@pytest.mark.parametrize(("choice", "left"), [("Start", [("Large", "running")]), ("Don't", [])])
def test_a_task_that_was_parked_long_ago_starts_only_after_a_yes(world, choice, left):
    asked = park(world.measured(seven=99)).wake()
    assert 0 < world.now - world.resets["seven_day"] < 30
    assert ("submit" in world.answer(asked, choice, "idle")) == bool(left)
    assert states(world) == left


def test_that_question_comes_back_an_hour_after_esc(world):
    asked = park(world.measured(seven=99)).wake()
    closed_at = world.now
    world.plugin().relay("idle", ticket=asked["ticket"], answer={"ms": 5_000})
    assert "--cancel" in world.screen()
    assert "ask" in world.wake()
    assert world.now == pytest.approx(closed_at + HOUR, abs=1)


def test_it_is_forgotten_once_its_conversation_can_no_longer_be_resumed(world):
    park(world.measured(95))
    for days, left in ((29, 1), (31, 0)):
        world.now = RESET + days * DAY
        world.relay("idle", "other", is_new=True)
        assert len(states(world)) == left


def test_a_typo_in_the_config_does_not_keep_it_from_starting(world):
    park(world.measured(95)).configure("[five_hour\n")
    assert "Start it now" in world.wake()["submit"]


def test_a_stop_hook_does_not_send_claude_back_to_it(world):
    park(world.measured(95)).hook("Stop", stop_hook_active=True)
    assert world.answered["continue"] is False
    world.prompt("something else")
    world.hook("Stop", stop_hook_active=True)
    assert "continue" not in world.answered


def test_a_dry_run_never_parks(world):
    world.plugin().measured(97)
    world.now = RESET - 300
    world.turn()
    assert world.estimate(20)["retry_at"] == RESET
    assert states(world) == []
    assert world.json("work", "--turns", 20)["parked_until"] == RESET
    assert "submit" in world.wake()


def test_sessions_wake_in_order_and_each_sees_what_the_earlier_reserve(world):
    sessions = ("s1", "s2", "s3", "s4")
    world.measured(90)
    for session in sessions:
        world.turn(session)
        park(world, 20, session)
    world.now = RESET + 3
    assert "submit" not in world.relay("idle", "s2")
    prompts = [world.wake(session)["submit"] for session in sessions]
    assert "Start it now" in prompts[0] and "Do not start" in prompts[3]


def test_a_closed_session_holds_up_another_for_seconds_only(world):
    park(world.measured(90)).turn("s2")
    assert "submit" in park(world, 20, "s2").wake("s2")
    assert world.now < RESET + 30


def test_a_parked_task_does_not_queue_behind_another_accounts(world):
    for session, week_resets_in in (("a", 3 * DAY), ("b", 5 * DAY)):
        Login(world, 1, week_resets_in, five=65).work(30, session)
        park(world, session=session)
    world.now = world.json("--wait", session="b")["parked_until"] + 3
    assert "submit" in world.relay("idle", "b")


def test_a_task_that_is_refused_on_waking_loses_its_yes(world):
    world.plugin().measured(95).json("Huge", "--turns", 200, "--agents", 1)
    assert world.json("--approve")["proceed"]
    world.json("--wait")
    assert "Do not start" in world.wake()["submit"]
    assert states(world) == [("Huge", "refused")]
    world.burn(98)
    world.turn()
    assert world.launch("its declared agent")


def test_a_task_that_had_begun_and_is_refused_on_waking_reserves_nothing(world):
    assert world.plugin().measured(30).json("work", "--turns", 10)["proceed"]
    world.work(5)
    world.json("--wait")
    world.used["seven_day"] = 99.5
    world.turn("s2")
    assert "Do not start" in world.wake()["submit"]
    assert states(world) == [("work", "refused")]
    assert world.estimate(1, session="s2")["windows"]["five_hour"]["others"] == 0


@pytest.mark.parametrize("turns", [20, 200], ids=["fits afterwards", "never fits"])
def test_a_wait_for_two_limits_lasts_until_the_later_reset(world, turns):
    assert park(world.measured(95, 99), turns).json("--wait")["parked_until"] == world.resets["seven_day"]


def test_no_wait_begins_on_an_old_reading(world):
    world.plugin().measured(95).json("work", "--turns", 20)
    world.now += HOUR
    assert "reading" in world.run("--wait").err
    assert "⏸" not in world.statusline(world.reading())


def test_a_bare_headless_run_waits_in_its_turn_and_ten_minutes_at_most(world, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "0")
    world.plugin(is_interactive=False).measured(95).json("work", "--turns", 20)
    assert "claude-task-run" in world.run("--wait").err
    world.now = RESET - 500
    world.turn()
    world.json("--wait")
    assert world.relay("idle", is_interactive=False).keys() == {"checks"}
    called = partial(world.relay, "called")
    assert "Start it now" in world.sit_out(called(), called)["context"]
    assert RESET < world.now < RESET + 30


def test_a_session_in_the_background_can_wait(world, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "0")
    assert "submit" in park(world.measured(95)).wake()


@pytest.mark.parametrize("history", ["never loaded", "resumed without it", "turned off"])
def test_nothing_is_promised_unless_the_plugin_has_been_heard_from(world, history):
    if history != "never loaded":
        world.plugin()
    if history == "resumed without it":
        world.hook("SessionEnd")
    world.measured(97)
    world.now = RESET - 300
    if history == "turned off":
        world.hook("UserPromptSubmit", prompt="go")
    world.turn()
    assert world.json("work", "--turns", 20)["parked_until"] is None
    assert "plugin" in world.run("--wait").err
