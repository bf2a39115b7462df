"""The ways in which a parked task ends without being woken."""

import pytest

from claude_task.tasks import opening
from tests.stops.test_consent import dialog
from tests.world import DAY, HOUR


def park(world, turns_done=0):
    world.plugin().measured(40)
    world.json("Port it", "--turns", 30)
    world.work(turns_done)
    world.text("--wait")
    world.stop()


def test_the_work_that_it_had_done_stays_in_history_when_it_is_estimated_again(world):
    park(world, turns_done=15)
    world.now += 600
    world.prompt()
    world.work(2)
    world.json("Port it", "--turns", 10)
    world.work(10)
    world.text("--done")
    assert sorted(task["actual"]["turns"] for task in world.history()) == [10, 15]


def test_declining_one_whose_prompt_was_lost_leaves_nothing_open(world):
    park(world)
    world.now = world.resets["five_hour"] + 120
    assert "submit" in world.relay("idle")
    world.now += 2 * HOUR
    asked = world.relay("idle")
    world.answer(asked, asked["ask"]["options"][-1], step="idle")
    assert "Port it" not in world.text("status")


def test_a_yes_from_a_terminal_says_that_a_prompt_has_to_start_it(world):
    park(world)
    assert "tell Claude in its session" in world.text("--approve", "--session", "s1", session=None)


@pytest.mark.parametrize("answer", ["never asked", "no", "yes"])
def test_so_does_one_that_is_typed_in_its_session(world, answer):
    park(world)
    if answer != "never asked":
        world.prompt()
        dialog(world)
    if answer == "no":
        world.hook("Interrupt", reason="permission_denied")
    assert ("tell Claude in its session" in world.text("--approve")) == (answer != "yes")


def test_no_prompt_is_asked_for_if_the_yes_no_longer_covers_it(world):
    park(world)
    world.used["seven_day"] = 97
    world.turn()
    said = world.text("--approve")
    assert "it is not approved" in said and "tell Claude in its session" not in said


def test_nor_for_a_task_that_was_never_parked(world):
    world.measured(80).json("Small", "--turns", 6)
    assert "tell Claude in its session" not in world.text("--approve")


def test_another_session_watches_one_that_may_yet_go_on_as_its_own(world):
    park(world)
    assert "ask_again_at" in world.plugin("s2").relay("idle", "s2")


def test_one_that_was_left_long_ago_does_not_slow_other_sessions(world, monkeypatch):
    park(world)
    world.hook("SessionEnd")
    world.now += 20 * DAY
    world.relay("idle", "s2", is_new=True)
    assert "Port it" in world.screen("s2")
    monkeypatch.setattr(opening, "locked_workspace", None)  # so that opening the books would fail
    assert "bell" in world.relay("idle", "s2")
