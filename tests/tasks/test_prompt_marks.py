"""A prompt to an open task leaves a mark, and the next command resumes the task as of that prompt."""

import json
import shutil

import pytest

from tests.world import HOUR


@pytest.fixture
def stopped(world):
    world.measured()
    world.json("Fix the parser", "--turns", 10)
    world.work(3)
    world.stop()
    return world


def pauses(world):
    return json.loads((world.state / "board.json").read_text())["tasks"]["s1"]["pauses"]


def test_the_task_resumes_as_of_the_first_prompt(stopped):
    stopped.now += 600
    prompted_at = stopped.now
    stopped.prompt()
    stopped.now += 60
    stopped.prompt("and another thing")
    assert pauses(stopped)[0]["resumed_at"] is None

    stopped.now += 60
    stopped.json("status", session="another")
    [pause] = pauses(stopped)
    assert (pause["resumed_at"], pause["by_human"]) == (pytest.approx(prompted_at, abs=0.001), True)
    assert list((stopped.state / "prompts").iterdir()) == []


def test_a_mark_that_outlives_a_kill_does_not_end_a_later_pause(stopped):
    stopped.prompt()
    shutil.copytree(stopped.state / "prompts", stopped.root / "kept")
    stopped.work(2)
    stopped.stop()
    shutil.copytree(stopped.root / "kept", stopped.state / "prompts", dirs_exist_ok=True)
    stopped.estimate()
    assert [pause["resumed_at"] is None for pause in pauses(stopped)] == [False, True]


def test_the_status_line_keeps_the_task_through_a_long_turn(stopped):
    stopped.prompt()
    for _ in range(6):
        stopped.turn(seconds=HOUR / 6)
    assert "Fix the parser" in stopped.statusline(stopped.reading())
    stopped.stop()
    assert stopped.history() == []


def test_the_status_line_drops_a_task_that_no_prompt_came_back_to(stopped):
    assert "Fix the parser" in stopped.statusline(stopped.reading())
    stopped.now += HOUR
    assert "Fix the parser" not in stopped.statusline(stopped.reading())
