"""A cut-off or a bill stays with the account that it was of, wherever its session goes on."""

import pytest

from tests.commands.test_report_lasting import Account, away, said, sitting
from tests.months import limit_row
from tests.tasks.test_purses import route
from tests.world import DAY, HOUR, SONNET, START, TURN_USD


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


def log_in(world, account, session):
    """Within a running session."""
    world.used, world.resets = account.used, account.resets
    world.turn(session)


def test_so_does_a_login_right_after_the_rejection(world, one, other):
    one.sitting("a", 4)
    reject(world, "a", "five_hour", one.resets["five_hour"])
    log_in(world, other, "a")
    assert cut_offs(world) == [("", ["a"])]


def test_where_no_reading_shows_the_limit_the_cut_off_on_record_decides(world, one, other):
    one.sitting("a", 4)
    reject(world, "a", "seven_day_opus", int(world.now + DAY))
    assert cut_offs(world) == [("", ["a"])]
    log_in(world, other, "a")
    assert cut_offs(world) == [("", ["a"])]


@pytest.mark.parametrize("is_after_the_login", [False, True])
def test_with_no_record_it_is_of_the_account_that_the_session_was_on(world, one, other, is_after_the_login):
    one.sitting("a", 2)
    if is_after_the_login:
        log_in(world, other, "a")
    reject(world, "a", "seven_day_opus", int(world.now + DAY))
    world.turn("a", model=SONNET)
    log_in(world, other, "a")
    [(account, _)] = cut_offs(world)
    assert bool(account) == is_after_the_login


def test_a_rejection_is_a_plans_though_its_session_reported_no_limits(world, one):
    one.sitting("a", 2)
    world.used = {}
    sitting(world, "silent", 4)
    reject(world, "silent", "five_hour", int(world.now + HOUR))
    assert cut_offs(world) == [("", ["silent"])]


def test_a_sessions_cut_off_on_another_account_does_not_undo_a_kept_one(world, one, other):
    for account in (one, other):
        account.sitting("a", 2, until="five_hour")
        world.now += 2 * DAY
    other.sitting("a", 2)
    world.json("report", "--days", 1)
    away(world, 40)
    assert len(cut_offs(world)) == 2


def test_nor_does_another_sessions_at_the_same_moment(world, one, other):
    one.sitting("a", 2)
    other.sitting("b", 2)
    world.now += 5
    for session in "ab":
        world.write(limit_row(world.now, int(world.now + HOUR)), session=session)
    world.now += DAY
    before = cut_offs(world)
    world.transcript("b").unlink()
    assert len(before) == 2 and cut_offs(world) == before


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


@pytest.mark.parametrize(
    ("session", "window", "at", "resets_at"),
    [
        ("s1", "seven_day", START + 60, START + 4 * HOUR),
        ("s2", "five_hour", START + 60, START + 4 * HOUR),
        ("s1", "five_hour", START + DAY, START + DAY + HOUR),
        ("s1", "five_hour", START - DAY, START - DAY + HOUR),
    ],
    ids=["another limit", "another session", "a later window", "an earlier window"],
)
def test_an_old_cut_off_does_not_hide_another_that_turns_up_late(world, session, window, at, resets_at):
    world.write(limit_row(START, START + 2 * HOUR))
    assert len(cut_offs(world)) == 1
    world.now += 40 * DAY
    world.write(limit_row(at, resets_at, window), session=session)
    assert len(cut_offs(world)) == 2


def test_an_old_weekly_cut_off_still_counts_once_with_its_retries(world):
    world.write(*(limit_row(START + days * DAY, START + 6 * DAY, "seven_day") for days in (0, 2)))
    for days in (3, 40):
        world.now += days * DAY
        assert len(cut_offs(world)) == 1


def test_extra_usage_adds_up_over_every_full_window(world):
    for _ in range(2):
        world.work(2, session="a")
        world.used["five_hour"] = 100
        world.turn("a")
        world.work(3, session="a", seconds=100)
        world.now += 6 * HOUR
    assert world.json("report")["extra_usage_usd"] == pytest.approx(6 * TURN_USD)


def test_fast_mode_on_a_key_is_no_extra_usage(world):
    world.write(route("key"))
    world.work(3, speed="fast", shown=False)
    report = world.json("report")
    assert report["billed_usd"] > report["extra_usage_usd"] == 0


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


def test_a_session_that_never_reported_stays_with_the_account_in_use_at_the_time(world, one, other):
    hours = one.sitting("a", 2, until="seven_day")
    world.now += HOUR
    other.sitting("b", 2)
    world.work(10, session="unwatched", shown=False)
    world.now += 4 * DAY
    for account in (one, other):
        account.sitting(f"later{next(world.serial)}", 1)
        report = world.json("report")
        assert (report["billed_usd"], report["locked_out_hours"]) == (0, pytest.approx(hours, abs=0.02))


@pytest.mark.parametrize(("hours", "is_used_again"), [(20, True), (40, False)])
def test_so_it_does_if_that_account_was_last_heard_before_the_period(world, one, other, hours, is_used_again):
    other.sitting("b", 2, until="seven_day")
    one.sitting("a", 2)
    world.now += hours * HOUR
    world.work(10, session="unwatched", shown=False)
    world.now += 5 * DAY - HOUR
    other.sitting("c", 1)
    if is_used_again:
        one.sitting("d", 1)
    report = world.json("report", "--days", 5)
    assert (report["totals"]["responses"], report["billed_usd"]) == (11 + is_used_again, 0)


@pytest.mark.parametrize("other_is_heard", ["before", "after", "after the reset"])
def test_unreported_work_during_a_lock_out_is_the_other_accounts(world, one, other, other_is_heard):
    if other_is_heard == "before":
        other.sitting("b", 2)
    hours = one.sitting("a", 2, until="five_hour")
    world.now += 600
    world.work(10, session="unwatched", shown=False)
    if other_is_heard == "after":
        other.sitting("b", 2)
    world.now += 6 * HOUR
    if other_is_heard == "after the reset":
        other.sitting("b", 2)
    report = world.json("report")
    assert (report["billed_usd"], report["locked_out_hours"]) == (0, pytest.approx(hours, abs=0.02))


def gets_unreported_work(world):
    """The name of the account."""
    before = {plan["account"]: plan["usd"] for plan in world.json("report")["by_account"]}
    world.work(1, session="unwatched", shown=False)
    [name] = [
        plan["account"]
        for plan in world.json("report")["by_account"]
        if plan["usd"] > before[plan["account"]]
    ]
    return name


@pytest.mark.parametrize(
    ("steps", "is_the_firsts"),
    [
        ([], True),  # it was in flight
        ([600], False),
        ([6 * HOUR], True),
        ([600, "other", 6 * HOUR], False),
        (["other", 6 * HOUR], False),
        (["rejection", HOUR], True),
    ],
)
def test_that_holds_from_the_last_request_in_flight_until_the_reset(world, one, other, steps, is_the_firsts):
    one.sitting("first", 1)
    other.sitting("b", 2)
    one.sitting("a", 2, until="five_hour")
    for step in steps:
        if step == "other":
            other.sitting("c", 1)
        elif step == "rejection":
            world.now = one.resets["five_hour"] - 60
            reject(world, "a", "five_hour", one.resets["five_hour"])
        else:
            world.now += step
    assert (gets_unreported_work(world) == "") == is_the_firsts


def test_on_a_full_meter_that_rejects_nothing_it_is_extra_usage(world, one, other):
    other.sitting("b", 2)
    one.sitting("a", 2)
    world.used["five_hour"] = 100
    world.turn("a")
    reject(world, "b", "seven_day_opus", other.resets["seven_day"])
    world.now += 600
    world.work(10, session="unwatched", shown=False)
    assert world.json("report")["billed_usd"] == pytest.approx(10 * TURN_USD)


@pytest.mark.parametrize(("window", "count"), [("seven_day", 2), ("seven_day_opus", 1)])
def test_a_rejection_after_extra_usage_has_run_out_is_another_cut_off(world, one, window, count):
    one.sitting("a", 2)
    for _ in range(2):
        reject(world, "a", window, one.resets["seven_day"])
    world.now += 900
    world.work(3, session="a")
    reject(world, "a", window, one.resets["seven_day"])
    left = (one.resets["seven_day"] - world.now) / HOUR
    world.stop(session="a")
    world.now += 3 * DAY
    for _ in range(2):
        assert len(cut_offs(world)) == count
        assert world.json("report")["locked_out_hours"] == pytest.approx(0.25 + (count - 1) * left, abs=0.02)


def test_a_full_reading_that_comes_with_extra_usage_is_not(world, one):
    one.sitting("a", 2)
    reject(world, "a", "five_hour", one.resets["five_hour"])
    world.now += 900
    world.used["five_hour"] = 100
    world.turn("a")
    assert len(cut_offs(world)) == 1


@pytest.mark.parametrize("days", [30, 35.7, 40])
def test_a_long_lock_out_counts_once_whenever_its_session_is_resumed_elsewhere(world, one, other, days):
    world.now += 2.1 * DAY
    one.sitting("a", 2, until="seven_day")
    other.sitting("b", 2)
    world.now += days * DAY
    world.json("Work", "--turns", 2, session="b")  # it prunes the old session's record
    other.sitting("a", 2)
    assert cut_offs(world) == [("", ["a"])]


def test_a_periods_first_day_keeps_its_extra_usage_once_the_readings_are_gone(world):
    world.now += HOUR
    began = world.now
    world.measured(100).stop()
    world.work(5, seconds=100)
    world.stop()
    world.now = began + 60 * DAY - 60
    sitting(world, "later", 1)
    assert world.json("report", "--days", 60)["extra_usage_usd"] == pytest.approx(5 * TURN_USD)


def test_a_session_that_is_rejected_on_coming_back_to_a_full_account_adds_no_cut_off(world, one, other):
    one.sitting("a", 2, until="five_hour")
    world.now += 600
    other.sitting("b", 2)
    reject(world, "b", "five_hour", one.resets["five_hour"])
    assert cut_offs(world) == [("", ["a", "b"])]


def test_two_accounts_whose_windows_end_together_each_have_their_cut_off(world, one, other):
    one.sitting("a", 2, until="five_hour")
    other.resets["five_hour"] = one.resets["five_hour"]
    other.sitting("b", 2)
    reject(world, "b", "five_hour", one.resets["five_hour"])
    assert [sessions for _, sessions in cut_offs(world)] == [["a"], ["b"]]


def test_an_account_with_room_does_not_take_a_cut_off_for_its_reset_alone(world, one, other):
    one.sitting("a", 2)
    world.now += 6 * HOUR
    other.sitting("b", 2)
    reject(world, "a", "five_hour", other.resets["five_hour"])
    assert cut_offs(world) == [("", ["a"])]
