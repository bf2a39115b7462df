"""The plugin's question about a task."""

import pytest

from tests.stops.test_consent import size_for
from tests.world import DAY, HOUR, START

RESET = START + 4 * HOUR


def question(world, verdict="confirm", five=60):
    world.plugin().measured(five)
    world.prompt()
    world.json("Port the importer", "--turns", size_for(world, verdict))
    return world.relay("called")


def test_a_confirm_brings_one_question_that_ends_by_itself_at_the_reset(world):
    asked = question(world)["ask"]
    assert asked["question"].startswith("Port the importer: about ")
    assert "With no answer, it starts at 12:00." in asked["question"]
    assert asked["options"] == [
        "Start, and don't ask again until 12:00 (recommended)",
        "Wait until 12:00",
        f"Do a first part: {size_for(world, 'confirm') - 1} turns",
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


@pytest.mark.parametrize(("verdict", "asks"), [("ok", False), ("refuse", True)])
def test_only_a_task_that_may_not_proceed_brings_a_question(world, verdict, asks):
    assert ("ask" in question(world, verdict)) == asks


def test_a_yes_is_asked_again_if_the_verdict_has_become_worse(world):
    asked = question(world)
    world.burn(35)
    world.turn()
    again = world.answer(asked, "Start")
    assert "5h 96%" in again["ask"]["question"]
    assert "said yes" in world.answer(again, "Start")["context"]


@pytest.mark.parametrize(("choice", "covered"), [("Do a first part", False), ("Start", True)])
def test_only_start_covers_a_much_larger_confirm_and_it_covers_no_refusal(world, choice, covered):
    world.answer(question(world), choice)
    world.json("--cancel")
    refused = size_for(world, "refuse")
    assert world.estimate(refused - 1)["proceed"] == covered
    assert not world.estimate(refused)["proceed"]


def test_an_answer_about_another_task_changes_nothing(world):
    asked = question(world)
    world.json("Another", "--turns", size_for(world, "confirm"))
    assert "context" not in world.answer(asked, "Start")
    assert world.launch("call")


def test_a_question_that_is_withdrawn_too_early_comes_back(world):
    asked = question(world)
    withdrawn = {"ticket": asked["ticket"], "answer": {"withdrawn": True}}
    assert "ask" in world.relay("called", **withdrawn)
    world.now = RESET + 30
    reply = world.relay("called", **withdrawn)
    assert "nobody answered, the limit has reset" in reply["context"]
    assert world.screen() == f"claude-task: {reply['notify']}"
    assert reply["notify"].startswith('Starting "Port the importer"')


def test_a_dialog_that_never_showed_is_no_refusal(world):
    asked = question(world)
    assert not world.relay("called", ticket=asked["ticket"], answer={"ms": 5})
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


def test_a_task_is_asked_about_once(world):
    asked = question(world)
    world.relay("called", ticket=asked["ticket"], answer={"ms": 5_000})
    assert not world.relay("called")


def test_the_users_own_words_are_passed_on_and_not_kept(world):
    asked = question(world)
    reply = world.relay("called", ticket=asked["ticket"], answer={"text": "try haiku first"})
    assert "the user wrote: try haiku first" in reply["context"]
    assert not any(b"haiku first" in data for data in world.files().values())


def test_a_wait_that_is_chosen_after_the_reset_starts_the_task(world):
    asked = question(world)
    world.now = RESET + 30
    assert "fits now" in world.answer(asked, "Wait")["context"]


def test_an_earlier_versions_plugin_is_told_nothing_and_promises_nothing(world):
    world.measured(60)
    assert not world.relay("start", wiring=None)
    world.json("work", "--turns", size_for(world, "confirm"))
    assert not world.relay("called", wiring=None)
    world.relay("idle", wiring=None)
    assert "plugin" in world.run("--wait").err
