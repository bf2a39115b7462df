"""Thresholds for each window, and reserves."""

import pytest

from tests.stops.test_budgets import prompt, turn, turns_until_halted
from tests.world import DAY, HOUR, START


def test_each_window_can_have_its_own_thresholds(world):
    world.configure("confirm_at = 60\n[seven_day]\nconfirm_at = 30\nrefuse_at = 40")
    windows = world.measured(five=61, seven=41).estimate(1)["windows"]
    assert (windows["five_hour"]["verdict"], windows["seven_day"]["verdict"]) == ("confirm", "refuse")
    assert not prompt(world)  # a threshold alone halts nothing


@pytest.mark.parametrize(("seven", "verdict"), [(73, "ok"), (76, "confirm"), (90, "refuse")])
def test_a_reserve_moves_both_thresholds(world, seven, verdict):
    world.configure("[seven_day]\nreserve = 10")
    assert world.measured(seven=seven).estimate(1)["verdict"] == verdict


def test_a_reserve_holds_and_a_yes_gives_five_points(world):
    world.configure("[five_hour]\nreserve = 20")
    world.measured(60)
    prompt(world)
    told = []
    while not turn(world):
        told.append(world.shown)
    assert "5h is at 80%, and your reserve begins at 80%" in world.answered["stopReason"]
    assert len([line for line in told if "line of 80%" in line]) == 1

    world.now += HOUR / 2  # the reading is still the least that the meter can be at
    assert "To go on to 85%" in prompt(world)
    world.json("--approve")
    assert turns_until_halted(world) == 5
    world.now = START + 4 * HOUR + 1
    assert not prompt(world)


def test_a_yes_never_reaches_past_the_plan(world):
    world.configure("[five_hour]\nreserve = 2")
    world.measured(98)
    assert prompt(world)
    assert world.json("--approve")["lifted"] == {"five_hour": 100}


@pytest.mark.parametrize(
    ("settings", "hours_left", "override"),
    [("", 5.9, "reset_soon"), ("", 6.1, None), ("[seven_day]\nreserve = 5", 5.9, None)],
)
def test_the_last_six_hours_of_a_week_need_no_question_unless_it_has_a_reserve(
    world, settings, hours_left, override
):
    world.configure(settings)
    world.measured(seven=86)
    world.now = START + 3 * DAY - hours_left * HOUR
    world.turn()
    estimate = world.estimate(2)
    assert (estimate["verdict"], estimate["override"], estimate["retry_at"]) == ("confirm", override, None)


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ("[budget]\nday = -5", "budget.day must be"),
        ("[budget]\nday = nan", "budget.day must be"),
        ('[budget]\nday = "twenty"', "budget.day must be"),
        ("[budget]\ndaily = 5", "budget.daily. Use one of: day, week, month."),
        ("budget = 20", "Write [budget], and below it any of: day, week, month."),
        ("[seven_day]\nreserv = 5", "seven_day.reserv. Use one of: confirm_at, refuse_at, reserve."),
        ("[seven_day]\nconfirm_at = 60\nrefuse_at = 50", "seven_day.confirm_at is above seven_day.refuse_at"),
        ("[five_hour]\nreserve = 100", "five_hour.reserve must be below 100"),
        ("refuse_at = 90\n[five_hour]\nreserve = 90", "five_hour.reserve leaves nothing"),
    ],
)
def test_a_bad_setting_gets_one_line_that_names_it_from_a_command_and_at_a_prompt(world, settings, named):
    world.configure(settings)
    error = world.run("status").err
    assert named in error
    assert error.count("\n") == 1
    prompt(world)
    assert named in world.shown


def test_a_typo_does_not_lift_a_reserve(world):
    world.configure("[five_hour]\nreserve = 20")
    world.measured(80)
    assert prompt(world)
    world.configure("[five_hour]\nreserve = = 20")
    assert prompt(world)


def test_a_reserve_holds_when_the_config_can_no_longer_be_read(world):
    world.configure("[seven_day]\nreserve = 10\n")
    world.measured(seven=95).plugin()
    (world.state / "config.toml").unlink()
    (world.state / "config.toml").mkdir()
    assert "ask" in world.request()
    estimate = world.run("work", "--turns", 5)
    assert "REFUSE" in estimate.out
    assert "config.toml cannot be read" in estimate.out + estimate.err
