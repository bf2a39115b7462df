"""Files that were last written before a task began still say what was not its work."""

import pytest

from tests.world import TURN_USD


def done_in_a_terminal(world):
    return world.json("--done", "--session", "s1", session=None)


def test_a_subagent_that_ended_before_it_is_not_taken_for_side_requests(world):
    world.turn()
    world.work(10, agent="earlier", shown=False)
    world.now += 60
    world.json("work", "--turns", 5)
    world.work(5)
    assert done_in_a_terminal(world)["actual"]["usd"] == pytest.approx(5 * TURN_USD)


def test_a_transcript_with_no_new_row_is_not_a_missing_one(world):
    world.turn(shown=False)
    world.now += 60
    world.json("work", "--turns", 5)
    world.now += 60
    assert done_in_a_terminal(world)["actual"]["turns"] == 0
