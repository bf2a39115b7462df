import json
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claude_task.model.limits.basis import Basis
from claude_task.model.limits.pace import find_pace
from claude_task.model.limits.readings import Level
from tests.platforms import needs_zone_rules, reread_time_zone
from tests.world import DAY, HOUR, START

WEEK = 7 * DAY
MONDAY = START + 3 * DAY  # 08:00 UTC


def read(world, hours, used, week=0, session="s1", monday=MONDAY):
    """A response, some hours into a week. Returns the status line."""
    world.now = monday + week * WEEK + hours * HOUR
    world.cost[session] = world.cost.get(session, 0) + 1
    level = {"used_percentage": used, "resets_at": monday + (week + 1) * WEEK}
    return world.statusline({"seven_day": level}, session)


def live_week(world, week, days):
    """The level at the end of each day."""
    read(world, 1, 1, week)
    for day, used in enumerate(days):
        read(world, 24 * day + 10, used, week)
        world.stop()


def pace(world, session="s1"):
    return world.json("status", session=session)["windows"]["seven_day"]["pace"]


def notice(world, session="s1"):
    world.stop(session=session)
    return world.shown


def kept_weeks(world):
    return [json.loads(line) for line in (world.state / "weeks.jsonl").read_text().splitlines()]


def test_status_gives_the_pace_from_readings_alone(world):
    read(world, 10, 12)
    read(world, 42, 30)
    read(world, 48, 35)
    figures = pace(world)
    assert [figures["even"], figures["per_day"], figures["today"]] == pytest.approx([200 / 7, 13, 23], 0.01)
    assert 35 < figures["end"]["low"] < figures["end"]["expected"] < figures["end"]["high"]
    assert "7d 23% today, 13% a day left; an even pace would be at 29%" in world.text("status")


@pytest.mark.parametrize(("hours", "used", "day"), [(26, 72, "Thu"), (10, 40, "Sat"), (34, 45, "Sun")])
def test_a_heavy_start_is_flagged_everywhere(world, hours, used, day):
    assert f"⚠ out {day}" in read(world, hours, used)
    warning = f"7d is likely to run out {day}"
    assert warning in notice(world)
    assert "hookSpecificOutput" not in world.answered
    assert warning in world.text("status")
    assert warning in world.text("work", "--turns", 5, "--dry-run")
    assert world.estimate()["pace"]["runs_out_at"] < MONDAY + WEEK


def test_an_ordinary_working_week_is_not_flagged(world):
    for day in range(5):
        assert "⚠" not in read(world, 24 * day + 10, 15 * (day + 1))
        assert notice(world) == ""
        assert "run out" not in world.text("work", "--turns", 5, "--dry-run")


def test_pace_changes_no_verdict_and_the_estimate_stays_short(world):
    world.resets["seven_day"] = START + 6 * DAY
    world.measured(seven=72)
    estimate = world.estimate()
    assert estimate["pace"]["runs_out_at"]
    assert (estimate["verdict"], estimate["proceed"]) == ("ok", True)
    text = world.run("work", "--turns", 300, "--agents", 4, "--dry-run").out
    assert "run out" in text
    assert len(text.splitlines()) <= 9


def test_the_notice_comes_once_a_local_day_and_only_to_someone_who_is_there(world, monkeypatch):
    read(world, 10, 60)
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "0")
    assert notice(world) == ""
    monkeypatch.delenv("CLAUDE_CODE_SESSION_ATTENDED")
    assert "run out" in notice(world)
    read(world, 15.9, 61, session="s2")
    assert notice(world) == notice(world, "s2") == ""
    read(world, 16.1, 62, session="s2")
    assert "run out" in notice(world, "s2")


def test_allowance_is_named_before_it_expires(world):
    read(world, 100, 20)
    assert notice(world) == ""
    read(world, 130, 25)
    assert "expire unused" in notice(world)
    assert "expire unused" in world.text("status")
    assert "expire unused" not in world.text("work", "--turns", 5, "--dry-run")
    read(world, 160, 30)
    assert "expire unused" in world.text("work", "--turns", 5, "--dry-run")
    assert 60 < pace(world)["expiring"] < 70


def test_a_reserve_is_not_there_to_be_spent(world):
    assert "⚠" not in read(world, 72, 40)
    world.configure("[seven_day]\nreserve = 40")
    assert pace(world)["per_day"] == pytest.approx(5, abs=0.01)
    assert "run out" in notice(world)
    assert "⚠" in read(world, 72, 40)


def test_a_full_week_needs_no_forecast(world):
    assert "⚠" not in read(world, 100, 100)
    assert notice(world) == ""


def test_the_warnings_are_translated(world):
    world.configure('language = "ja"')
    world.text("status")
    read(world, 26, 72)
    assert "木曜に使い切る見込み" in notice(world)
    assert "⚠ 木曜まで" in read(world, 26, 72)


@pytest.mark.parametrize(("usual", "is_flagged"), [(14, False), (98, True)])
def test_the_accounts_earlier_weeks_count(world, usual, is_flagged):
    for week in range(3):
        live_week(world, week, [usual * day // 7 for day in range(1, 8)])
    read(world, 1, 1, week=3)
    world.stop()
    assert ("⚠" in read(world, 24, 35, week=3)) == is_flagged
    assert bool(pace(world)["runs_out_at"]) == is_flagged


@pytest.mark.parametrize("days", [[5, 8], [20, 40, 60, 2, 4, 6, 8]], ids=["seen in part", "dropped"])
def test_a_week_with_no_true_total_teaches_nothing(world, days):
    live_week(world, 0, days)
    read(world, 24, 20, week=1)
    without_history = find_pace(Level(20, MONDAY + 2 * WEEK), Basis(), 0, world.now)
    assert pace(world)["end"]["expected"] == pytest.approx(without_history.end.expected, abs=0.01)


def test_after_a_drop_the_rate_is_taken_from_the_drop(world):
    for hours, used in [(80, 50), (97, 55), (98, 0), (102, 30), (106, 75)]:
        read(world, hours, used)
    assert pace(world)["today"] == 80
    assert pace(world)["runs_out_at"]  # 75 points since Monday would not be flagged


def test_a_stray_low_reading_is_no_drop(world):
    for hours, used in [(80, 50), (97, 55), (98, 10), (99, 56), (99.1, 55), (100, 57)]:
        read(world, hours, used)
    assert (pace(world)["today"], pace(world)["runs_out_at"]) == (7, None)


def test_outcomes_outlive_their_readings(world):
    live_week(world, 0, [10, 20, 30, 40, 50])
    live_week(world, 1, [10])
    world.now = MONDAY + 10 * WEEK
    world.stop()
    assert not list((world.state / "readings").iterdir())
    first, second = kept_weeks(world)
    assert (first["used"], first["seen_from_start"], first["seen_to_end"]) == (50, True, True)
    assert first["path"][3::4] == [10, 20, 30, 40, 50, 50, 50]
    assert (second["used"], second["seen_to_end"]) == (10, False)

    with (world.state / "weeks.jsonl").open("a") as file:
        file.write("damaged\n")
    read(world, 24, 10, week=10)
    with_history = find_pace(Level(10, MONDAY + 11 * WEEK), Basis(usual=55), 0, world.now)
    assert pace(world)["end"]["expected"] == pytest.approx(with_history.end.expected, abs=0.01)


def test_each_account_has_its_own_pace_and_notice(world):
    read(world, 26, 72)
    assert "run out" in notice(world)
    assert "⚠" not in read(world, 3, 4, session="s2", monday=MONDAY + DAY)
    assert (pace(world, "s2")["today"], notice(world, "s2")) == (4, "")
    read(world, 4, 70, session="s2", monday=MONDAY + DAY)
    assert "run out" in notice(world, "s2")


@needs_zone_rules
@pytest.mark.parametrize(
    ("zone", "midnight", "hours"),
    [
        ("JST-9", "2027-02-10T00:00+09:00", 24),
        ("NPT-5:45", "2027-02-10T00:00+05:45", 24),
        ("EST5EDT,M3.2.0,M11.1.0", "2027-03-14T00:00-05:00", 23),
        ("EST5EDT,M3.2.0,M11.1.0", "2027-11-07T00:00-04:00", 25),
    ],
)
def test_today_runs_from_local_midnight_to_local_midnight(world, monkeypatch, zone, midnight, hours):
    monkeypatch.setenv("TZ", zone)
    reread_time_zone()
    start = datetime.fromisoformat(midnight).timestamp() - DAY
    for hour, used in [(23.9, 10), (24.1, 13), (23.9 + hours, 20)]:
        read(world, hour, used, monday=start)
    assert pace(world)["today"] == 10
    read(world, 24.1 + hours, 21, monday=start)
    assert pace(world)["today"] == 1


@given(st.floats(0, 100), st.floats(1, WEEK + DAY), st.floats(0, 100))
def test_the_range_is_ordered_and_running_out_comes_before_the_reset(used, seconds_left, usual):
    end = find_pace(Level(used, START + seconds_left), Basis(usual), 0, START).end
    assert used <= end.low <= end.expected + 1e-9
    assert end.expected - 1e-9 <= end.high <= 100
    assert end.runs_out_at is None or START <= end.runs_out_at <= START + seconds_left + 1
