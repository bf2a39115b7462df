"""The question, parking, the recheck and the cold prompt, on a set clock."""

import json
import time

import pytest

from tests.tasks.test_consent import size_for
from tests.tasks.test_purses import Login
from tests.world import DAY, HOUR, START

RESET = START + 4 * HOUR
WAKE = 2


def question(world, verdict="confirm", five=60):
    world.measured(five)
    world.prompt()
    world.json("Port the importer", "--turns", size_for(world, verdict))
    return world.relay("called")


def park(world, turns=20, session="s1"):
    world.json("Large", "--turns", turns, session=session)
    world.json("--wait", session=session)
    world.stop(session=session)


def wait(world, monkeypatch, session="s1", step=600, meanwhile=None):
    """Runs the waiter. Each of its sleeps takes `step` seconds."""

    def sleep(_):
        world.now += step
        world.clock.move_to(world.now)
        if meanwhile:
            meanwhile()

    monkeypatch.setattr(time, "sleep", sleep)
    payload = {"session_id": session, "cwd": str(world.project), "hook_event_name": "Stop"}
    return world.call("hook", "--wait", stdin=json.dumps(payload), session=session)


def test_a_confirm_brings_one_question_that_ends_by_itself_at_the_reset(world):
    asked = question(world)["ask"]
    assert asked["question"].startswith("Port the importer: about ")
    assert "With no answer, it starts at 12:00." in asked["question"]
    assert asked["options"] == [
        "Start",
        "Start, and don't ask again until 12:00",
        "Wait until 12:00",
        "Don't start",
    ]
    assert RESET < asked["until"] < RESET + 60


@pytest.mark.parametrize(("hours_left", "starts"), [(5.8, True), (6.2, False)])
def test_an_unanswered_question_starts_work_only_within_six_hours(world, hours_left, starts):
    world.configure("[seven_day]\nreserve = 1")  # or a week's last hours would need no question
    world.measured(seven=86)
    world.now = START + 3 * DAY - hours_left * HOUR
    world.turn()
    world.json("work", "--turns", 2)
    asked = world.relay("called")["ask"]
    assert (bool(asked["until"]), "With no answer" in asked["question"]) == (starts, starts)


def test_dont_start_cancels_the_task(world):
    world.answer(question(world), "Don't start")
    assert world.json("status")["tasks"] == []
    assert world.run("--approve").code == 1


@pytest.mark.parametrize("verdict", ["ok", "refuse"])
def test_other_verdicts_bring_no_question(world, verdict):
    assert "ask" not in question(world, verdict)


def test_a_yes_is_asked_again_if_the_verdict_has_become_worse(world):
    asked = question(world)
    world.burn(35)
    world.turn()
    again = world.answer(asked, "Start")
    assert "5h 96%" in again["ask"]["question"]
    assert "said yes" in world.answer(again, "Start")["context"]


@pytest.mark.parametrize(("choice", "covered"), [("Start", False), ("Start, and", True)])
def test_only_dont_ask_again_covers_a_much_larger_confirm_and_it_covers_no_refusal(world, choice, covered):
    world.answer(question(world), choice)
    world.json("--cancel")
    refused = size_for(world, "refuse")
    assert world.estimate(refused - 1)["proceed"] == covered
    assert not world.estimate(refused)["proceed"]


def test_an_answer_about_another_task_changes_nothing(world):
    asked = question(world)
    world.json("Another", "--turns", size_for(world, "confirm"))
    assert not world.answer(asked, "Start")["context"]
    assert world.launch("call")


def test_a_question_that_is_withdrawn_too_early_comes_back(world):
    asked = question(world)
    withdrawn = {"ticket": asked["ticket"], "answer": {"withdrawn": True}}
    assert "ask" in world.relay("called", **withdrawn)
    world.now = RESET + 30
    assert "nobody answered, the limit has reset" in world.relay("called", **withdrawn)["log"]


def test_a_dialog_that_never_showed_is_no_refusal(world):
    asked = question(world)
    assert not world.relay("called", ticket=asked["ticket"], answer={"ms": 5})["context"]
    assert "without a yes" in world.relay("called", ticket=asked["ticket"], answer={"ms": 5_000})["context"]


def test_with_no_dialog_the_user_is_told_what_to_type(world):
    world.measured(60)
    world.json("work", "--turns", size_for(world, "confirm"))
    call = {"tool_name": "Bash", "tool_input": {"command": "claude-task --approve", "timeout": 5}}
    dialog = world.hook("PreToolUse", **call)
    assert dialog["permissionDecision"] == "ask"
    assert dialog["updatedInput"] == call["tool_input"] | {"description": dialog["permissionDecisionReason"]}
    assert world.hook("PreToolUse", permission_mode="dontAsk", **call)["permissionDecision"] == "deny"
    assert "! claude-task --approve" in world.shown


def test_a_parked_task_wakes_once_after_the_reset(world, monkeypatch):
    park(world.measured(95))
    assert "starts by itself at 12:00" in world.shown
    assert "⏸ until 12:00" in world.statusline(world.reading())
    woken = wait(world, monkeypatch, step=20)
    assert (woken.code, RESET < world.now < RESET + 60) == (WAKE, True)
    assert "Go ahead with it now" in woken.err
    assert wait(world, monkeypatch) == (0, "", "")


def test_a_laptop_that_sleeps_through_the_reset_wakes_the_task_when_it_opens(world, monkeypatch):
    park(world.measured(95))
    assert wait(world, monkeypatch, step=9 * HOUR).code == WAKE
    assert world.now < START + 10 * HOUR


@pytest.mark.parametrize("way_out", ["prompt", "cancel", "estimate", "end"])
def test_each_way_out_ends_the_wait(world, monkeypatch, way_out):
    park(world.measured(95))
    ways = {
        "prompt": world.prompt,
        "cancel": lambda: world.json("--cancel"),
        "estimate": lambda: world.json("small", "--turns", 1),
        "end": lambda: world.hook("SessionEnd", reason="clear"),
    }
    assert wait(world, monkeypatch, step=1, meanwhile=ways[way_out]).code == 0
    assert world.now < RESET - HOUR


def test_a_dry_run_never_parks(world, monkeypatch):
    world.measured(97)
    world.now = RESET - 300
    world.turn()
    assert world.estimate(20)["retry_at"] == RESET
    assert wait(world, monkeypatch).code == 0
    world.json("work", "--turns", 20)
    assert wait(world, monkeypatch).code == WAKE


def test_parked_tasks_wake_in_order_and_each_sees_what_the_earlier_reserve(world, monkeypatch):
    world.measured(90)
    turns = 20
    for session in ("s1", "s2", "s3", "s4"):
        world.turn(session)
        park(world, turns, session)
    world.now = RESET + 30
    world.clock.move_to(world.now)
    woken = {}

    def wake_the_first():
        woken.setdefault("s1", None)
        woken["s1"] = wait(world, monkeypatch, "s1")

    woken["s2"] = wait(world, monkeypatch, "s2", step=1, meanwhile=wake_the_first)
    assert list(woken) == ["s1", "s2"]
    assert "Go ahead with it now" in woken["s1"].err
    wait(world, monkeypatch, "s3")
    assert "Do not start" in wait(world, monkeypatch, "s4").err


def test_a_parked_task_does_not_queue_behind_another_accounts(world, monkeypatch):
    for session, week_resets_in in (("a", 3 * DAY), ("b", 5 * DAY)):
        Login(world, 1, week_resets_in, five=65).work(30, session)
        park(world, session=session)
    world.now = due = RESET + HOUR
    assert "Go ahead with it now" in wait(world, monkeypatch, "b", step=1).err
    assert world.now < due + 1


def test_a_task_that_is_refused_on_waking_loses_its_yes(world, monkeypatch):
    world.measured(95)
    world.json("Huge", "--turns", 200, "--agents", 1)
    assert world.json("--approve")["proceed"]
    world.json("--wait")
    world.stop()
    assert "Do not start" in wait(world, monkeypatch).err
    assert [task["state"] for task in world.json("status")["tasks"]] == ["refused"]
    assert world.estimate(1, session="s2")["windows"]["five_hour"]["others"] == 0


def test_a_task_that_fitted_and_is_refused_on_waking_reserves_nothing(world, monkeypatch):
    world.measured(30)
    assert world.json("work", "--turns", 10)["proceed"]
    world.work(2)
    world.json("--wait")
    world.stop()
    world.used["seven_day"] = 99
    world.turn("s2")
    assert "Do not start" in wait(world, monkeypatch).err
    assert [task["state"] for task in world.json("status")["tasks"]] == ["refused"]
    assert world.estimate(1, session="s2")["windows"]["five_hour"]["others"] == 0


@pytest.mark.parametrize("turns", [20, 200], ids=["fits afterwards", "never fits"])
def test_a_wait_for_two_limits_lasts_until_the_later_reset(world, monkeypatch, turns):
    park(world.measured(95, 99), turns)
    assert wait(world, monkeypatch, step=HOUR).code == WAKE
    assert 0 < world.now - world.resets["seven_day"] < HOUR + 60


def test_no_wait_begins_on_an_old_reading(world):
    world.measured(95)
    world.json("work", "--turns", 20)
    world.now += HOUR
    assert "reading" in world.run("--wait").err
    assert "⏸" not in world.statusline(world.reading())


def test_a_bare_headless_run_waits_ten_minutes_at_most(world, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "0")
    world.measured(95)
    world.json("work", "--turns", 20)
    assert "claude-task-run" in world.run("--wait").err
    world.now = RESET - 500
    world.turn()
    assert world.run("--wait").code == 0


def test_no_wait_begins_when_nothing_would_end_it(world):
    world.text("install", "--yes")
    settings = world.claude / "settings.json"
    settings.write_text(settings.read_text().replace('"asyncRewake": true', '"asyncRewake": false'))
    world.measured(95)
    world.json("work", "--turns", 20)
    assert "claude-task install" in world.run("--wait").err


def turns_with_hooks(world, turns):
    """What the model is told before each request."""
    told = []
    for _ in range(turns):
        world.turn()
        told.append(world.hook("PostToolBatch").get("additionalContext", ""))
    return told


def test_an_overrun_is_told_only_when_the_rest_would_be_refused(world):
    world.points_per_turn = 0.5
    world.measured(20)
    world.prompt()
    world.json("Quick fix", "--turns", 6)
    assert not any(turns_with_hooks(world, 22))
    world.used["five_hour"] = 80
    told = [line for line in turns_with_hooks(world, 24) if "bad case" in line]
    assert len(told) == 1
    assert '"Quick fix" has passed its bad case' in told[0]


def test_other_sessions_reserve_for_what_is_left_of_an_overrun(world):
    world.measured(10)
    world.prompt()
    world.json("Quick fix", "--turns", 6)
    turns_with_hooks(world, 22)
    assert world.estimate(1, session="s2")["windows"]["five_hour"]["others"] >= 3


def test_work_with_no_estimate_is_judged_from_its_eighth_turn(world):
    world.measured(72)
    world.prompt()
    told = turns_with_hooks(world, 8)
    assert ["no estimate" in line for line in told] == [False] * 7 + [True]
    assert "no estimate" in world.shown


def cold(world, context):
    world.measured(10)
    world.turn(read=context)
    world.stop()
    world.now += 2 * HOUR
    return lambda kind="composer": world.relay("prompt", event={"origin": {"kind": kind}})


def test_a_costly_cold_prompt_is_asked_about_once_and_only_if_typed(world):
    submit = cold(world, 300_000)
    assert "ask" not in submit("task-notification")
    asked = submit()
    assert "/clear would save" in asked["ask"]["question"]
    assert asked["ask"]["until"] - world.now < 600
    assert world.answer(asked, asked["ask"]["options"][1], "prompt")["refusal"]
    assert not world.relay("prompt", ticket=asked["ticket"], answer={"withdrawn": True})["refusal"]
    assert "ask" not in submit()


def test_a_cheap_cold_prompt_is_just_sent(world):
    assert "ask" not in cold(world, 30_000)()
