"""A yes covers what was shown, and no more."""

import pytest


def size_for(world, verdict, *args):
    for turns in range(1, 100):
        if world.estimate(turns, *args)["verdict"] == verdict:
            return turns
    raise AssertionError(f"no size gives {verdict}")


def fill(world):
    """Launch until the gate denies."""
    assert any(world.launch(f"t{n}") for n in range(30))


def test_a_yes_to_confirm_is_asked_again_once_it_has_become_refuse(world):
    world.measured(60)
    world.json("work", "--turns", size_for(world, "confirm"))
    world.burn(30)
    world.turn()
    said = world.text("--approve")
    assert "REFUSE" in said
    assert "it is not approved. Show these figures and ask again." in said
    assert world.launch("t1")
    world.json("work", "--turns", size_for(world, "refuse"))
    assert world.json("--approve")["proceed"]


def test_the_second_yes_is_to_the_new_figures(world):
    world.measured(60)
    world.json("work", "--turns", size_for(world, "confirm"))
    world.burn(30)
    world.turn()
    assert [world.json("--approve")["proceed"] for _ in range(2)] == [False, True]


def test_a_yes_to_a_refusal_is_no_yes_to_paying(world):
    world.measured(95)
    assert world.json("work", "--turns", 20)["verdict"] == "refuse"
    world.burn(10)
    world.turn()
    assert not world.json("--approve")["proceed"]


def test_the_margin_of_a_yes_starts_from_the_figure_that_was_shown(world):
    world.points_per_turn = 0.5
    world.measured(seven=86)
    world.json("small", "--turns", 4)
    world.used["seven_day"] += 7
    world.turn()
    assert world.json("--approve")["proceed"]
    assert not world.estimate(4, session="s2")["proceed"]


@pytest.mark.parametrize("agents", [0, 20])
def test_a_yes_to_a_launch_covers_that_launch(world, agents):
    world.points_per_turn = 0.5
    world.measured(30)
    world.json("work", "--turns", 5, "--agents", agents)
    world.burn(62)
    world.work(3)
    fill(world)
    assert world.json("--approve")["approved_launches"] == 1
    assert [world.launch(f"again{n}") is None for n in range(4)] == [True, False, False, False]


def test_it_does_not_cover_a_dearer_model(world):
    world.measured(97)
    assert world.launch("t1", model="sonnet")
    world.json("--approve")
    assert world.launch("t2", model="fable")
    assert world.launch("t3", model="sonnet") is None


def test_a_yes_to_a_refusal_covers_the_agents_that_it_listed(world):
    world.measured(95)
    world.json("big", "--turns", 20, "--agents", 2)
    world.json("--approve")
    assert [world.launch(f"t{n}") is None for n in range(3)] == [True, True, False]


def test_a_long_talk_about_it_is_not_work_and_does_not_shrink_it(world):
    world.measured(60)
    turns = size_for(world, "confirm")
    world.json("work", "--turns", turns)
    for _ in range(4):
        world.turn(last=True, output=10, new=10, read=1_000)
        world.stop()
        world.prompt()
    assert world.json("--approve")["turns"]["declared"] == turns
    world.work(6)
    assert world.json("--done")["actual"]["turns"] == 6
