"""`off` silences the plan, and leaves the user's own lines standing."""

import pytest

from tests.live.test_landing import batch
from tests.stops.test_budgets import on_a_key, turns_until_halted
from tests.stops.test_workflows import is_let_through, spawn
from tests.tasks.test_overruns import cold
from tests.tasks.test_pace import notice, read


def is_off(world):
    return world.estimate()["override"] == "off"


@pytest.mark.parametrize(("args", "minutes"), [([], 60), ([5], 5)])
def test_it_ends_by_itself(world, args, minutes):
    world.measured(95).text("off", *args)
    assert world.json("status")["off_until"] == pytest.approx(world.now + 60 * minutes, abs=1)
    world.now += 60 * minutes - 5
    assert is_off(world)
    world.now += 10
    assert not is_off(world) and world.json("status")["off_until"] is None
    assert "off until" not in world.statusline(world.reading())
    assert world.text("on") == "claude-task is on.\n"


def test_a_later_off_replaces_an_earlier_one(world):
    world.text("off")
    world.text("off", 5)
    world.now += 301
    assert not is_off(world)


def test_a_refused_task_goes_ahead_unseen_and_is_recorded(world):
    world.plugin().measured(90).text("off")
    estimate = world.json("work", "--turns", 30, "--agents", 6)
    assert (estimate["verdict"], estimate["proceed"], estimate["override"]) == ("refuse", True, "off")
    assert "ask" not in world.relay("called")
    world.work(3)
    world.json("--done")
    assert world.screen() == ""
    assert world.history()[0]["actual"]["turns"] == 3


def test_the_gate_is_open_until_it_is_switched_on(world):
    world.plugin().measured(97).text("off")
    assert not any(world.launch(f"t{n}") for n in range(6))
    assert is_let_through(spawn(world, 1))
    world.text("on")
    assert world.launch("another")


def test_no_notice_is_given_until_it_is_switched_on(world):
    world.measured(70).json("work", "--turns", 2)
    world.text("off")
    assert [batch(world) for _ in range(27)] == [None] * 27
    world.text("on")
    assert "usage limit is at" in batch(world)


def test_the_status_line_and_status_show_it(world):
    world.measured(20).text("off")
    assert "off until 09:07" in world.statusline(world.reading())
    assert world.text("status").startswith("claude-task is off until 09:07")
    world.text("off", "--here")
    assert "off here" in world.statusline(world.reading())
    world.text("on")
    assert "off" not in world.statusline(world.reading())


def test_here_covers_the_folder_and_those_within_it_until_it_is_undone_there(world, monkeypatch):
    world.text("off", "--here")
    world.now += 40 * 86400
    for folder, expected in ((world.project / "src", True), (world.root / "project-2", False)):
        folder.mkdir()
        monkeypatch.chdir(folder)
        assert is_off(world) == expected
    assert f"still off in {world.project}" in world.text("on")
    monkeypatch.chdir(world.project)
    assert is_off(world)
    assert "still off" not in world.text("on")
    assert not is_off(world)


def test_a_reserve_still_holds(world):
    world.configure("[five_hour]\nreserve = 20")
    world.plugin().measured(81).text("off")
    assert "ask" in world.request()


def test_the_approach_to_a_reserve_is_still_announced(world):
    world.configure("[five_hour]\nreserve = 20")
    world.measured(60).text("off")
    assert any(batch(world) for _ in range(19))


def test_a_cold_prompt_is_just_sent(world):
    submit = cold(world, 300_000)
    world.text("off")
    assert "ask" not in submit()
    world.text("on")
    assert "ask" in submit()


def test_the_weeks_pace_is_not_mentioned(world):
    read(world, 26, 72)
    world.text("off")
    assert notice(world) == ""
    world.text("on")
    assert "likely to run out" in notice(world)


def test_a_budget_still_refuses_and_halts(world):
    on_a_key(world).text("off")
    assert world.estimate(1, "--agents", 0)["proceed"]
    assert not world.estimate(100)["proceed"]
    assert turns_until_halted(world) < 30


@pytest.mark.parametrize("args", [[0], [-5], ["soon"], ["nan"], [5, "--here"]], ids=str)
def test_bad_input_switches_nothing_off(world, args):
    assert world.run("off", *args).code != 0
    assert not is_off(world)
