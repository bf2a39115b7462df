"""Seeded simulations of a meter, seen through the status line and `status`."""

from random import Random

import pytest

from tests.world import FABLE, HOUR, OPUS, SONNET, limits


def predicted_rise(world, turns=10, window="five_hour", **how):
    """What `status` makes of turns that the status line has not reported, over what they really cost."""
    before, real = world.used_now()[window], world.used[window]
    world.work(turns, shown=False, **how)
    ratio = (world.used_now()[window] - before) / (world.used[window] - real)
    world.turn(**how)
    return ratio


def varied_work(world, dice, points, model=OPUS, **how):
    goal = world.used["five_hour"] + points
    while world.used["five_hour"] < goal:
        sizes = {
            "new": dice.randint(300, 6_000),
            "read": dice.randint(20_000, 150_000),
            "output": dice.randint(100, 2_000),
        }
        world.turn(model=model, **sizes, **how)


def next_window(world):
    world.now = world.resets["five_hour"] + 60
    world.turn()


def test_the_first_reading_and_the_spend_before_it_give_a_rate(world):
    world.work(30, shown=False)
    assert world.estimate()["verdict"] == "unknown"
    world.turn()
    assert world.estimate()["windows"]["five_hour"]["points"] is not None
    assert predicted_rise(world) == pytest.approx(1, abs=0.05)


def test_a_first_reading_that_local_spend_cannot_explain_gives_no_rate(world):
    world.burn(40)
    world.turn()
    said = world.estimate()
    assert (said["verdict"], said["windows"]["five_hour"]["points"]) == ("unknown", None)


def test_a_first_rate_inflated_by_another_device_is_soon_corrected(world):
    world.points_per_turn = 0.1
    world.burn(20)
    world.work(40, shown=False)
    world.work(80)
    assert predicted_rise(world) == pytest.approx(1, abs=0.3)


def test_a_meter_that_barely_moves_bounds_a_small_task(world):
    del world.used["five_hour"]
    world.points_per_turn, world.used["seven_day"] = 0.02, 30
    world.turn(output=10, new=10, read=100)
    world.work(25, output=40_000)  # $20
    said = world.estimate(20)
    assert (said["verdict"], list(said["windows"])) == ("ok", ["seven_day"])
    assert said["windows"]["seven_day"]["points"] is None
    assert "at most" in world.text("work", "--turns", 20)


@pytest.mark.parametrize("seed", range(3))
def test_family_and_cache_weights_are_learned(world, seed):
    dice, published = Random(seed), world.points_for
    heavier_reads = lambda tokens: tokens | {"cache_read_input_tokens": 2 * tokens["cache_read_input_tokens"]}  # noqa: E731
    world.points_for = lambda model, tokens: (
        published(model, heavier_reads(tokens)) * (1.5 if model == FABLE else 1)
    )
    world.points_per_turn = 0.4
    for _ in range(2):
        for model in (OPUS, FABLE, SONNET):
            varied_work(world, dice, 25, model)
        next_window(world)
    for model in (OPUS, FABLE, SONNET):
        assert predicted_rise(world, 5, model=model, read=150_000) == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("seed", range(3))
def test_jumps_from_another_device_barely_move_the_rate(world, seed):
    dice = Random(seed)
    world.points_per_turn = 0.5
    varied_work(world, dice, 20)
    for jump in (25, 6, 12):
        world.burn(jump)
        varied_work(world, dice, 5)
    assert predicted_rise(world) == pytest.approx(1, abs=0.15)


def test_a_run_of_equal_jumps_around_tiny_turns_is_not_a_new_plan(world):
    world.measured()
    for _ in range(4):
        world.burn(12)
        world.turn(seconds=600)
    assert predicted_rise(world) == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize(("before", "after"), [(0.8, 0.2), (0.2, 0.8), (0.8, 0.4), (0.4, 0.8), (0.05, 0.9)])
def test_a_new_plan_is_followed_within_one_window(world, before, after):
    dice = Random(1)
    world.points_per_turn = before
    varied_work(world, dice, 30, seconds=5)
    next_window(world)
    world.points_per_turn = after
    varied_work(world, dice, 50)
    assert predicted_rise(world) == pytest.approx(1, abs=0.2)


def test_nothing_is_learned_across_a_drop(world):
    world.measured(seven=91)
    before = world.learned()["pct7d_per_usd"]
    world.used["seven_day"] = 1
    world.turn(read=50_000)
    assert world.used_now()["seven_day"] == 1
    assert world.learned()["pct7d_per_usd"] == pytest.approx(before, rel=0.01)


def test_a_full_meter_and_fast_mode_teach_no_rate(world):
    world.measured()
    world.work(30, speed="fast")
    assert predicted_rise(world) == pytest.approx(1, abs=0.05)
    world.burn(100)
    world.work(60)
    assert "paid extra usage" in world.text("work", "--turns", 5)
    next_window(world)
    assert predicted_rise(world) == pytest.approx(1, abs=0.05)


def test_a_week_can_fill_over_many_windows(world):
    world.points_per_turn, verdicts = 0.9, []
    while world.used["seven_day"] < 99:
        next_window(world)
        verdicts.append(world.estimate(10)["verdict"])
        world.work(12, output=7_000, read=100_000)
    verdicts.append(world.estimate(10)["windows"]["seven_day"]["verdict"])
    assert "ok" in verdicts[1:4]
    assert verdicts[-1] == "refuse"


def test_an_old_reading_is_topped_up_with_local_spend_and_marked(world):
    world.measured(five=50)
    world.work(20, shown=False, seconds=60)
    assert world.used_now()["five_hour"] == pytest.approx(70, abs=1)
    assert "5h ~70% (resets 12:00, read 20 min ago)" in world.text("work", "--turns", 5)


def test_an_expired_window_starts_from_zero_and_the_week_still_applies(world):
    world.measured(five=97, seven=90)
    world.now = world.resets["five_hour"] + 60
    said = world.estimate(5)
    assert (said["windows"]["five_hour"]["used"], said["windows"]["five_hour"]["verdict"]) == (0, "ok")
    assert said["verdict"] == "confirm"


def test_a_window_that_the_plan_no_longer_has_is_dropped(world):
    world.measured()
    world.now = world.resets["five_hour"] + HOUR
    world.cost["s1"] += 1
    world.statusline(limits(seven=10))
    assert list(world.used_now()) == ["seven_day"]


def test_the_response_behind_a_reading_counts_before_it_is_on_disk(world):
    world.points_per_turn = 0.5
    world.work(10, shown=False)
    written = world.transcript().read_bytes()
    world.turn(new=60_000)
    world.transcript().write_bytes(written)
    world.write()
    model = world.learned()
    assert model["pct5h_per_usd"] * model["per_turn_usd"] < 0.75
