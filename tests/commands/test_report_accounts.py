"""A cut-off or a bill stays with the account that it was of, wherever its session goes on."""

import pytest

from tests.commands.test_report_lasting import Account, away, said, sitting
from tests.months import limit_row
from tests.world import DAY, HOUR, TURN_USD


@pytest.fixture
def one(world):
    return Account(world, 1, 2 * DAY)


@pytest.fixture
def other(world):
    return Account(world, 1, 5 * DAY)


def cut_offs(world):
    return [(cut["account"], cut["sessions"]) for cut in world.json("report", "--all")["cut_offs"]]


def reject(world, session, window, resets_at):
    world.now += 5
    world.write(limit_row(world.now, resets_at, window), session=session)
    world.now += 1


@pytest.mark.parametrize("later", [300, DAY])
def test_going_on_with_another_account_leaves_the_cut_off_with_the_first(world, one, other, later):
    hours = one.sitting("a", 4, until="five_hour")
    world.now += later
    other.sitting("a", 4)
    world.now += 6 * HOUR
    assert cut_offs(world) == [("", ["a"])]
    assert world.json("report")["locked_out_hours"] == pytest.approx(hours, abs=0.02)


def test_so_it_does_for_a_limit_that_no_reading_shows(world, one, other):
    one.sitting("a", 4)
    reject(world, "a", "seven_day_opus", int(world.now + DAY))
    world.stop(session="a")
    world.now += 300
    other.sitting("a", 4)
    assert cut_offs(world) == [("", ["a"])]


def test_a_session_that_is_cut_off_on_both_accounts_counts_twice(world, one, other):
    one.sitting("a", 4, until="seven_day")
    world.now += DAY
    other.sitting("a", 4, until="seven_day")
    [(first, _), (second, _)] = cut_offs(world)
    assert first != second


def test_a_cut_off_moves_to_the_account_that_a_later_reading_shows(world, one, other):
    other.sitting("b", 2, until="five_hour")
    [(its_account, _)] = cut_offs(world)
    world.now += DAY
    one.sitting("a", 2)
    resets_at = int(world.now + 2 * HOUR)
    reject(world, "unwatched", "five_hour", resets_at)
    assert cut_offs(world)[1][0] != its_account
    other.used["five_hour"], other.resets["five_hour"] = 100, resets_at
    world.used, world.resets = other.used, other.resets
    world.turn("b")
    assert [account for account, _ in cut_offs(world)] == [its_account] * 2


def test_transcripts_that_outlast_our_evidence_add_no_cut_off_and_end_none(world, one, other):
    hours = one.sitting("a", 4, until="five_hour")
    world.now += 1800
    hours += other.sitting("b", 4, until="five_hour")
    before = cut_offs(world)
    for n, account in enumerate([one, other, one]):
        world.now += 37 * DAY
        account.sitting(f"later{n}", 1)
        assert cut_offs(world) == before
        assert world.json("report", "--all")["locked_out_hours"] == pytest.approx(hours, abs=0.02)


def test_extra_usage_stays_the_first_accounts_and_is_no_cut_off(world, one, other):
    one.sitting("a", 2)
    world.used["five_hour"] = 100
    world.turn("a")
    world.now += 300
    world.work(5, session="a")
    world.now += 6 * HOUR
    other.sitting("a", 2)
    report = world.json("report")
    assert (report["cut_offs"], report["extra_usage_usd"]) == ([], pytest.approx(5 * TURN_USD))


def test_work_on_a_key_is_no_extra_usage_once_its_session_is_on_a_plan(world, one):
    hours = one.sitting("a", 2, until="five_hour")
    world.now += HOUR
    world.used = {}
    sitting(world, "key", 4)
    world.now += DAY
    one.sitting("key", 2)
    report = world.json("report")
    assert (report["billed_usd"], report["extra_usage_usd"]) == (pytest.approx(4 * TURN_USD), 0)
    assert report["locked_out_hours"] == pytest.approx(hours, abs=0.02)


def test_each_account_has_its_own_hours_beside_their_sum(world, one, other):
    one.sitting("a", 2, until="seven_day")
    assert "Locked out" not in said(world)
    other.sitting("b", 2, until="seven_day")
    world.now += 1.5 * DAY
    text = said(world, "--days", 1)
    assert "48.0 h in all" in text
    assert text.count("): Locked out for 24.0 h.") == 2


def test_with_no_transcript_left_nothing_is_said_of_savings(world, one):
    one.sitting("a", 2)
    assert "would have saved" in said(world, "--all")
    away(world, 40)
    assert "would have saved" not in said(world, "--all")
