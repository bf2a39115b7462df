"""Which reading counts: an old one never blocks its own renewal, and a session's own beats another's."""

from functools import partial

import pytest

from tests.stops.test_money import Run, full_disk, with_and_without_the_plugin
from tests.tasks.test_overruns import turns_with_hooks
from tests.tasks.test_purses import Login
from tests.world import DAY, HOUR


def past_the_reserve(world):
    world.configure("[seven_day]\nreserve = 25")
    world.measured(seven=80)


def requests_sent(world, name, plugin):
    run = Run(world, name, "plan", plugin)
    run.report()
    for sent in range(5):
        if not run.may_send():
            return sent
        run.respond(0.1)
        run.report()
    return 5


@with_and_without_the_plugin
def test_one_request_an_hour_goes_through_for_the_whole_account(world, plugin):
    past_the_reserve(world)
    sent = []
    for minutes in (55, 10, 0, 50, 15, 0):
        world.now += 60 * minutes
        sent.append(requests_sent(world, f"p{len(sent)}", plugin))
    assert sent == [0, 1, 0, 0, 1, 0]


@with_and_without_the_plugin
def test_work_goes_on_if_that_request_finds_room(world, plugin):
    past_the_reserve(world)
    world.now += DAY
    world.used["seven_day"] = 10
    assert requests_sent(world, "later", plugin) == 5


def test_a_request_that_brings_no_reading_is_still_the_hours_only_one(world):
    past_the_reserve(world)
    for hour in range(2):
        world.now += HOUR + 60
        assert [Run(world, f"p{hour}{n}", "plan").may_send() for n in range(3)] == [True, False, False]


def test_a_full_disk_does_not_make_every_request_that_one(world):
    past_the_reserve(world)
    world.now += 2 * HOUR
    with full_disk(world):
        assert sum(Run(world, f"p{n}", "plan").may_send() for n in range(3)) <= 1


def test_a_spent_budget_lets_nothing_through_however_long_ago(world):
    world.configure("[budget]\nmonth = 1")
    run = Run(world)
    run.send(2, 0.6)
    world.now += 2 * DAY
    assert not run.may_send()


def test_work_that_already_waits_keeps_to_the_reset_that_it_saw(world):
    world.configure("[five_hour]\nreserve = 30")
    world.plugin().measured(72)
    paused = world.answer(world.request(), "Wait", "request", usage=world.usage())
    assert "refusal" not in world.sit_out(paused, partial(world.request, "s1"))
    assert 0 < world.now - world.resets["five_hour"] < 30


def test_a_sessions_own_reading_beats_a_later_one_from_what_seems_the_same_account(world):
    Login(world, 1, 4 * DAY, five=63, seven=20).work(30, "busy")
    other = Login(world, 1, 4 * DAY - 150, five=8, seven=35)
    other.resets["five_hour"] -= HOUR
    other.work(3, "quiet")
    busy, quiet = (world.estimate(12, session=name) for name in ("busy", "quiet"))
    assert (busy["proceed"], quiet["proceed"]) == (False, True)
    assert busy["windows"]["five_hour"]["used"] >= 93


def test_a_week_that_begins_on_another_day_is_not_judged_at_the_old_rate(world):
    Login(world, 0.1, DAY).work(120)
    assert world.estimate(40)["verdict"] == "ok"
    world.now += 3 * DAY
    Login(world, 1.5, 7 * DAY - 2 * HOUR, five=50, seven=6).work(8, "small")
    assert not world.estimate(40, session="small")["proceed"]


def test_work_that_outruns_its_guess_is_judged_again_in_time(world):
    world.points_per_turn = 0.8
    world.measured(55).prompt()
    world.json("Rename a flag", "--turns", 3)
    while "Rename a flag" not in turns_with_hooks(world, 1)[0]:
        assert world.used["five_hour"] < 88


def test_what_is_left_of_it_grows_with_its_turns_so_far(world):
    world.points_per_turn = 0.5
    world.measured(15).prompt()
    world.json("Rename a flag", "--turns", 3)
    for so_far in (30, 60):
        turns_with_hooks(world, 30)
        left = world.estimate(1, session="s2")["windows"]["five_hour"]["others"]
        assert left / world.points_per_turn == pytest.approx(0.65 * so_far / 2, rel=0.3)
