"""A task that settles by itself does so provisionally."""

import pytest

from tests.world import HOUR, TURN_USD


@pytest.fixture
def half_done(world):
    world.points_per_turn = 0.2
    world.measured()
    world.json("work", "--turns", 20)
    world.work(5)
    return world


def lines(world):
    return [(task["actual"]["turns"], task["ending"]) for task in world.history()]


@pytest.mark.parametrize("looked", [False, True])
@pytest.mark.parametrize("hooks", [False, True])
@pytest.mark.parametrize("seconds", [40 * 60, 8 * HOUR])
def test_work_after_a_break_is_the_same_task(half_done, seconds, hooks, looked):
    if hooks:
        half_done.stop("Which one?\n\n1. A\n2. B")
    half_done.now += seconds
    if looked:
        assert lines(half_done) == [(5, "idle")]
    if hooks:
        half_done.prompt()
        assert "▶ work" in half_done.statusline()
    half_done.work(15)
    done = half_done.json("--done")
    assert (done["actual"]["turns"], done["complete"], done["already_settled"]) == (20, True, False)
    assert done["actual"]["minutes"] < 11
    assert lines(half_done) == [(20, "done")]


@pytest.mark.parametrize("message", ["Done.", "Shall I go on?"])
def test_punctuation_decides_nothing(half_done, message):
    half_done.stop(message)
    half_done.now += 10 * HOUR
    half_done.prompt()
    half_done.work(15)
    assert half_done.json("--done")["already_settled"]
    assert lines(half_done) == [(5, "idle")]


@pytest.mark.parametrize("mid_turn", [False, True])
def test_exit_and_continue(half_done, mid_turn):
    if not mid_turn:
        half_done.stop()
    half_done.hook("SessionEnd", reason="prompt_input_exit")
    half_done.now += 60
    half_done.hook("SessionStart", source="resume")
    half_done.prompt()
    assert len(half_done.json("status")["tasks"]) == 1
    half_done.work(18)
    assert half_done.json("--done")["actual"]["turns"] == 23
    assert lines(half_done) == [(23, "done")]


@pytest.mark.parametrize("ending", ["idle", "session end", "next estimate"])
def test_without_done_the_work_after_a_break_is_not_the_tasks(half_done, ending):
    half_done.stop()
    half_done.now += HOUR
    half_done.prompt("something else")
    half_done.work(15)
    half_done.stop()
    if ending == "idle":
        half_done.now += HOUR
    elif ending == "session end":
        half_done.hook("SessionEnd")
    else:
        half_done.json("next", "--turns", 5)
    [task] = half_done.history()
    assert (task["actual"]["turns"], task["complete"]) == (5, True)


def test_the_next_estimate_makes_the_ending_final(half_done):
    half_done.stop()
    half_done.now += HOUR
    half_done.json("next", "--turns", 5)
    half_done.json("--cancel")
    half_done.prompt()
    half_done.work(9)
    assert half_done.json("--done")["actual"]["turns"] == 5


def test_cancelling_after_a_break_takes_the_line_back(half_done):
    half_done.stop()
    half_done.now += HOUR
    half_done.prompt()
    half_done.json("--cancel")
    assert lines(half_done) == []


def test_a_what_if_from_a_terminal_is_judged_beside_the_task_and_leaves_it_alone(half_done):
    what_if = half_done.json("Could the docs fit too", "--turns", 10, session=None)
    assert what_if["windows"]["five_hour"]["others"] > 1
    assert "left alone" in half_done.text("And this", "--turns", 10, session=None)
    half_done.work(14)
    done = half_done.json("--done")
    assert (done["description"], done["actual"]["turns"]) == ("work", 19)


def test_a_task_that_settles_late_has_the_rise_of_its_own_time(half_done):
    half_done.stop()
    half_done.hook("SessionEnd")
    half_done.now += 60
    half_done.work(50, session="s2")
    assert half_done.history()[0]["actual"]["rise"]["five_hour"] == 1


def test_a_task_that_passes_its_bad_case_and_is_cut_off_is_a_miss(world):
    world.points_per_turn = 0.05
    world.turn()
    for _ in range(4):
        world.task(5, 5)
    before = world.learned()["hi_factor"]
    world.json("runs away", "--turns", 5)
    world.work(10)
    assert world.json("history")["score"] == {"tasks": 4, "held": 4, "cut_off": 0}
    world.work(30)
    assert world.json("history")["score"] == {"tasks": 5, "held": 4, "cut_off": 0}
    world.hook("StopFailure", error="rate_limit")
    assert world.learned()["hi_factor"] > before
    world.hook("SessionEnd")
    assert world.json("history")["score"] == {"tasks": 5, "held": 4, "cut_off": 1}
    assert "runs away" in world.text("history")
    assert "held for 4 of 5 tasks" in world.text("history")


def test_one_cut_off_under_its_bad_case_and_one_mixed_with_other_work_are_not_scored(half_done):
    half_done.hook("StopFailure", error="rate_limit")
    half_done.prompt("something else")
    half_done.work(100, shown=False)
    half_done.hook("SessionEnd")
    assert half_done.json("history")["score"] == {"tasks": 0, "held": 0, "cut_off": 1}


def test_done_and_history_show_the_same_figures(half_done):
    half_done.work(7)
    done = half_done.text("--done")
    row = half_done.text("history").splitlines()[1].split()
    turns, guess = row[-3].split("/")
    cost, estimate = row[-2].split("/")
    assert (turns, guess, cost) == ("12", "20", f"${12 * TURN_USD:.2f}")
    assert all(part in done for part in (f"{turns} turns", f"{guess} turns", cost, estimate))


def test_a_task_whose_session_ended_before_its_work_began_goes_on_too(world):
    world.turn()
    world.json("work", "--turns", 9)
    world.hook("SessionEnd")
    assert lines(world) == []
    world.prompt()
    world.work(9)
    assert world.json("--done")["actual"]["turns"] == 9
