"""A report is true for the whole period that it names, whatever has happened to the transcripts."""

import re
import shutil
from random import Random

import pytest

from tests.months import limit_row
from tests.platforms import needs_zone_rules, reread_time_zone
from tests.stops.test_money import full_disk
from tests.tasks.test_purses import route
from tests.world import DAY, HAIKU, HOUR, SONNET, START, TURN_USD, limits, reply_row

MIDNIGHT = START + 16 * HOUR


class Account:
    """Its week keeps its weekday."""

    def __init__(self, world, points_per_turn, week_resets_in):
        self.world, self.points_per_turn = world, points_per_turn
        self.used = {"five_hour": 0.0, "seven_day": 0.0}
        self.resets = {"five_hour": 0, "seven_day": int(world.now + week_resets_in)}

    def sitting(self, session, turns, until=None):
        world = self.world
        while self.resets["seven_day"] <= world.now:
            self.used["seven_day"] = 0
            self.resets["seven_day"] += 7 * DAY
        world.used, world.resets, world.points_per_turn = self.used, self.resets, self.points_per_turn
        return sitting(world, session, turns, until)


def sitting(world, session, turns, until=None, **how):
    """A whole session. If it ends on a limit, that is one turn more, and the hours locked out come back."""
    world.hook("SessionStart", session, source="startup")
    world.statusline(None, session)
    world.prompt(session=session)
    world.work(turns, session=session, **how)
    hours = 0
    if until:
        world.used[until] = 100
        world.turn(session)
        world.now += 5
        world.write(limit_row(world.now, world.resets[until], until), session=session)
        world.hook("StopFailure", session, error="rate_limit")
        hours = (world.resets[until] - world.now) / HOUR
    else:
        world.stop(session=session)
    world.hook("SessionEnd", session)
    return hours


def expire(world, days=30):
    """As Claude Code does when it starts."""
    for path in list(world.claude.glob("projects/**/*.jsonl")):
        if path.stat().st_mtime < world.now - days * DAY:
            path.unlink()


def away(world, days):
    world.now += days * DAY
    expire(world)
    world.hook("SessionStart", "back", source="startup")


def turns(world, *period):
    report = world.json("report", *(period or ["--all"]))
    assert report["totals"]["usd"] == pytest.approx(report["totals"]["responses"] * TURN_USD)
    return report["totals"]["responses"]


def by_day(world):
    days = world.json("report", "--all")["by_day"]
    return {date: round(row["usd"] / TURN_USD) for date, row in days.items()}


def said(world, *args):
    return " ".join(world.text("report", *args).split())


def move_to_zone(monkeypatch, zone):
    monkeypatch.setenv("TZ", zone)
    reread_time_zone()


# Deleted transcripts


def test_a_quarter_keeps_every_day_and_every_cut_off(world):
    account, hours = Account(world, 1, 3 * DAY), 0
    for n in range(7):
        hours += account.sitting(f"s{n}", 3, until="five_hour" if n % 3 == 0 else None)
        away(world, 13)
    report = world.json("report", "--all")
    assert list(by_day(world).values()) == [4, 3, 3, 4, 3, 3, 4]
    assert [cut_off["sessions"] for cut_off in report["cut_offs"]] == [["s0"], ["s3"], ["s6"]]
    assert report["locked_out_hours"] == pytest.approx(hours, abs=0.02)
    assert turns(world, "--days", 30) == 7


def test_the_tables_are_the_same_after_40_days_away(world):
    world.agent("a1", 2, model=SONNET, shown=False)
    world.write(reply_row("far", world.now, cwd="/home/user/other"), session="s2")
    world.turn(speed="fast")
    world.turn(model=HAIKU, read=150_000)
    world.turn(server_tool_use={"web_search_requests": 3})
    world.turn(read=300_000, inference_geo="us")
    world.stop()
    shutil.copytree(world.claude, world.root / "copy")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLAUDE_CONFIG_DIR", str(world.root / "copy"))
        patch.setenv("CLAUDE_TASK_HOME", str(world.root / "other-state"))
        before = world.json("report")
    away(world, 40)
    after = world.json("report", "--all")
    assert after["by_session"] == {}
    assert after["totals"]["usd"] == pytest.approx(sum(row["usd"] for row in before["by_session"].values()))
    for table in ("by_kind", "by_project", "by_model", "by_day", "by_role"):
        usd = [{name: row["usd"] for name, row in report[table].items()} for report in (before, after)]
        assert usd[1] == pytest.approx(usd[0])
    assert (len(after["by_project"]), len(after["by_role"])) == (2, 2)


def test_a_last_turn_that_was_interrupted_is_kept_too(world):
    world.work(2)
    world.stop()
    world.work(3)
    world.hook("Interrupt")
    world.hook("SessionEnd")
    away(world, 40)
    assert turns(world) == 5


def test_so_is_the_last_turn_of_a_day_with_many_agents(world):
    for n in range(45):
        world.agent(f"a{n}", 1, shown=False)
    world.stop()
    sitting(world, "s1", 3)
    away(world, 40)
    assert turns(world) == 48


def test_history_from_before_the_first_turn_is_kept_too(world):
    world.now -= 20 * DAY
    world.work(4, session="old", shown=False)
    world.now = START
    sitting(world, "s1", 2)
    away(world, 40)
    assert turns(world) == 6


def test_a_day_that_has_lost_one_of_its_transcripts_stays_whole(world):
    sitting(world, "short", 2)
    sitting(world, "resumed", 3)
    world.now += 20 * DAY
    sitting(world, "resumed", 4)
    away(world, 15)
    assert [path.stem for path in world.claude.glob("projects/*/*.jsonl")] == ["resumed"]
    assert list(by_day(world).values()) == [5, 4]
    away(world, 30)
    assert list(by_day(world).values()) == [5, 4]


@pytest.mark.parametrize("later", [2, 9])
def test_work_after_a_deletion_on_the_same_day_adds_to_what_was_kept(world, later):
    sitting(world, "deleted", 5)
    world.transcript("deleted").unlink()
    sitting(world, "s2", later)
    assert [turns(world), turns(world)] == [5 + later] * 2


def test_a_forks_copies_count_once_after_the_original_has_gone(world):
    sitting(world, "first", 4)
    world.now += 20 * DAY
    world.write(world.transcript("first").read_bytes(), session="fork")
    sitting(world, "fork", 1)
    away(world, 15)
    assert turns(world) == 5


def test_a_corrected_price_reaches_the_kept_days(world):
    sitting(world, "s1", 5)
    away(world, 40)
    prices = "input = 8\noutput = 40\nwrite_5m = 10\nwrite_1h = 16\ncache_read = 0.4"
    world.configure(f"[prices.claude-opus-5-6]\n{prices}")
    assert world.json("report", "--all")["totals"]["usd"] == pytest.approx(10 * TURN_USD)


@pytest.mark.parametrize("keeps_for", [30, 0], ids=["after 30 days", "at any time"])
@pytest.mark.parametrize("seed", range(4))
def test_the_totals_are_the_true_spend_in_any_order_of_work_reports_and_deletions(world, seed, keeps_for):
    dice, done = Random(seed), 0
    world.used = {}
    for _ in range(40):
        step = dice.choice(["work", "work", "wait", "delete", "report"])
        if step == "work":
            count = dice.randint(1, 4)
            session = f"s{dice.randrange(5)}"
            world.work(count, session=session, shown=False, seconds=dice.choice([15, 5 * HOUR]))
            world.stop(session=session)
            done += count
        elif step == "wait":
            world.now += dice.choice([60, 7 * HOUR, DAY, 12 * DAY, 33 * DAY])
        elif step == "delete":
            path = world.transcript(f"s{dice.randrange(5)}")
            if path.exists() and path.stat().st_mtime < world.now - keeps_for * DAY:
                path.unlink()
        elif dice.random() < 0.5:
            assert turns(world, "--days", dice.choice([1, 7, 30])) <= done
        else:
            assert turns(world) == done
    away(world, 40)
    assert turns(world) == done


# Clocks and periods


@needs_zone_rules
@pytest.mark.parametrize("zone", ["JST-9", "PST8", "NPT-5:45", "LINT-14"])
def test_a_change_of_time_zone_counts_no_hour_twice_and_drops_none(world, monkeypatch, zone):
    for name in ("UTC", zone, "UTC"):
        move_to_zone(monkeypatch, name)
        for _ in range(3):
            sitting(world, f"s{next(world.serial)}", 3, seconds=3 * HOUR, shown=False)
        turns(world)
    move_to_zone(monkeypatch, zone)
    assert turns(world) == 27
    away(world, 40)
    assert turns(world) == 27


@pytest.mark.parametrize("back", [HOUR, DAY, 20 * DAY])
def test_work_on_both_sides_of_a_clock_set_back_is_kept_once(world, back):
    sitting(world, "s1", 4)
    world.now -= back
    sitting(world, "s2", 3)
    away(world, 60)
    assert turns(world) == 7


@needs_zone_rules
def test_a_day_before_a_kept_one_of_another_zone_stops_where_that_begins(world, monkeypatch):
    world.now = MIDNIGHT + HOUR
    sitting(world, "s1", 2, shown=False)
    world.write(reply_row("copied in", MIDNIGHT - HOUR), session="s2")
    move_to_zone(monkeypatch, "PST8")
    assert turns(world) == 3
    away(world, 40)
    assert turns(world) == 3


@needs_zone_rules
def test_two_days_that_share_a_date_after_a_change_of_zone_add_up(world, monkeypatch):
    sitting(world, "s1", 2, shown=False)
    move_to_zone(monkeypatch, "PST8")
    world.now = MIDNIGHT + HOUR
    sitting(world, "s2", 3, shown=False)
    assert by_day(world) == {"2027-01-15": 5}


def test_a_period_that_begins_at_a_months_end_has_that_months_days(world):
    world.now = START + 16 * DAY
    sitting(world, "s1", 2)
    world.now += 40 * DAY
    expire(world)
    assert turns(world, "--days", 41) == 2


def test_a_turn_across_midnight_and_a_months_end_is_split_between_the_days(world):
    world.now = MIDNIGHT + 16 * DAY - 40
    sitting(world, "s1", 5)
    away(world, 40)
    assert by_day(world) == {"2027-01-31": 2, "2027-02-01": 3}


def test_a_period_that_cuts_through_a_day_takes_its_part_and_leaves_the_day_whole(world):
    sitting(world, "morning", 2)
    world.now += 8 * HOUR
    sitting(world, "evening", 3)
    for hours, expected in ((-1, 5), (4, 3), (10, 0)):
        world.now = START + 7 * DAY + hours * HOUR
        assert turns(world, "--days", 7) == expected
    away(world, 40)
    assert turns(world) == 5


def test_a_first_day_whose_work_is_all_in_the_period_stays_whole_with_a_transcript_lost(world):
    sitting(world, "deleted", 2)
    sitting(world, "s2", 3)
    world.transcript("deleted").unlink()
    world.now = START + 7 * DAY - HOUR
    assert turns(world, "--days", 7) == 5


def test_a_part_of_a_day_is_not_kept_as_if_it_were_the_whole(world):
    world.work(4, seconds=2 * HOUR, shown=False)
    world.now = START + DAY + 5 * HOUR
    assert turns(world, "--days", 1) == 2
    assert not list(world.state.glob("days/*"))


@pytest.mark.parametrize("days", [10, 30, 60])
@pytest.mark.parametrize(("hours", "expected"), [(-2, 3), (2, 0)], ids=["just inside", "just outside"])
def test_work_at_the_edge_of_a_period_falls_on_its_side_with_no_transcript(world, days, hours, expected):
    sitting(world, "s1", 3)
    world.now = START + days * DAY + hours * HOUR
    expire(world, days=7)
    assert turns(world, "--days", days) == expected


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_lock_out_that_began_before_the_period_counts_its_hours_in_it(world, is_deleted):
    Account(world, 1, 5 * DAY).sitting("s1", 3, until="seven_day")
    world.now = START + 6 * DAY
    if is_deleted:
        expire(world, days=1)
    report = world.json("report", "--days", 3)
    assert (len(report["cut_offs"]), report["locked_out_hours"]) == (1, pytest.approx(48, abs=0.02))
    world.now += 3 * DAY
    assert world.json("report", "--days", 3)["cut_offs"] == []


def test_so_does_one_that_only_a_transcript_shows(world):
    world.write(limit_row(START, START + 5 * DAY, "seven_day"))
    world.now += 4 * DAY
    assert world.json("report", "--days", 1)["locked_out_hours"] == 24


def test_but_not_one_that_work_had_ended_before_the_period(world):
    world.write(limit_row(START, START + 5 * DAY, "seven_day"))
    world.turn(seconds=HOUR, shown=False)
    world.now += 4 * DAY
    assert world.json("report", "--days", 1)["cut_offs"] == []


def test_a_period_with_a_lock_out_and_no_work_says_so_in_words(world):
    Account(world, 1, 5 * DAY).sitting("s1", 3, until="seven_day")
    world.now += 4 * DAY
    assert "locked out for 48.0 h" in said(world, "--days", 2)


# Damage

DAMAGE = {
    "cut short": lambda line: line[: len(line) // 2] + b"\n",
    "a digit": lambda line: line.replace(b"18", b"17", 1),
    "zeros": lambda line: b"\0" * 50 + b"\n",
    "another shape": lambda line: b'{"format":3,"date":[]}\n',
}


def damage_first_line(path, how):
    first, *others = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join([DAMAGE[how](first), *others]))


def two_days_with_a_cut_off(world):
    for n in (1, 2):
        sitting(world, f"s{n}", n, until="five_hour")
        world.now += DAY


@pytest.mark.parametrize("how", DAMAGE)
@pytest.mark.parametrize("is_in_time", [True, False], ids=["transcripts left", "too late"])
def test_a_damaged_line_costs_at_most_itself(world, how, is_in_time):
    two_days_with_a_cut_off(world)
    for name in ("days/2027-01.jsonl", "cut-offs.jsonl"):
        damage_first_line(world.state / name, how)
    if is_in_time:
        turns(world)
    away(world, 40)
    cut_offs = world.json("report", "--all")["cut_offs"]
    assert (turns(world), len(cut_offs)) == ((5, 2) if is_in_time else (3, 1))


@pytest.mark.parametrize("name", ["days/2027-01.jsonl", "cut-offs.jsonl"])
def test_a_line_that_cannot_be_read_stays_and_doctor_names_its_file(world, name):
    two_days_with_a_cut_off(world)
    damage_first_line(world.state / name, "zeros")
    sitting(world, "s3", 1, until="five_hour")
    assert b"\0" * 50 in (world.state / name).read_bytes()
    assert name.split("/")[-1] in world.run("doctor").out


def test_with_nothing_writable_the_report_is_right_and_the_next_turn_catches_up(world):
    sitting(world, "s1", 2)
    world.now += DAY
    world.work(3, session="s2", shown=False)
    world.write(limit_row(world.now, world.now + HOUR), session="s2")
    with full_disk(world):
        assert (turns(world), len(world.json("report")["cut_offs"])) == (5, 1)
    world.now += 3 * DAY
    sitting(world, "s3", 1)
    away(world, 40)
    assert (turns(world), len(world.json("report", "--all")["cut_offs"])) == (6, 1)


def test_days_that_could_not_be_saved_are_saved_once_they_can(world):
    world.state.mkdir()
    (world.state / "days").write_text("in the way")
    sitting(world, "s1", 2)
    world.now += 3 * DAY
    sitting(world, "s2", 3)
    (world.state / "days").unlink()
    world.now += 3 * DAY
    sitting(world, "s3", 1)
    away(world, 40)
    assert turns(world) == 6


# Purses


@pytest.mark.parametrize("is_named", [True, False], ids=["a route row", "no limits reported"])
def test_work_on_a_key_stays_billed(world, is_named):
    world.used = {}
    for n in range(4):
        if is_named:
            world.write(route("key"), session=f"s{n}")
        sitting(world, f"s{n}", 3)
        away(world, 6)
    for _ in range(2):
        report = world.json("report", "--all")
        assert (report["billed_usd"], report["extra_usage_usd"]) == (pytest.approx(12 * TURN_USD), 0)
        away(world, 40)


def test_a_status_line_that_comes_after_the_turns_end_still_decides_whose_it_was(world):
    world.used = {}
    world.statusline(None)
    world.turn(last=True, shown=False)
    world.stop()
    world.statusline(None)
    assert world.json("report")["billed_usd"] == pytest.approx(TURN_USD)


def test_extra_usage_stays_paid_and_never_becomes_a_cut_off(world):
    world.measured(100).stop()
    world.work(5, seconds=100)
    world.stop()
    for days in (0, 20, 11, 20):
        away(world, days)
        report = world.json("report", "--all")
        assert (report["cut_offs"], report["extra_usage_usd"]) == ([], pytest.approx(5 * TURN_USD))


def test_one_accounts_work_neither_ends_anothers_lock_out_nor_is_its_extra_usage(world):
    small, large, hours = Account(world, 1, 2 * DAY), Account(world, 0.25, 5 * DAY), 0
    for n in range(3):
        world.now = START + 9 * n * DAY
        hours += small.sitting(f"small{n}", 4, until="five_hour")
        world.now += 1800
        large.sitting(f"large{n}", 4)
    for days, last in ((1, large), (1, small), (45, large)):
        away(world, days)
        last.sitting(f"last{next(world.serial)}", 1)
        report = world.json("report", "--all")
        assert [len(report["cut_offs"]), report["extra_usage_usd"]] == [3, 0]
        assert len({cut_off["account"] for cut_off in report["cut_offs"]}) == 1
        assert report["locked_out_hours"] == pytest.approx(hours, abs=0.02)


def test_three_accounts_each_have_their_own_rate_or_none(world):
    small, large, new = (Account(world, *terms) for terms in ((2, DAY), (0.8, 3 * DAY), (1, 5 * DAY)))
    small.sitting("small", 30)
    large.sitting("large", 60)
    new.sitting("new", 1)
    for last, name in ((small, "small"), (large, "large")):
        last.sitting(name, 1)
        report = world.json("report")
        shown = {session: row["weekly_percent"] for session, row in report["by_session"].items()}
        expected = {"small": small.used["seven_day"], "large": large.used["seven_day"]}
        assert shown.pop("new") is None
        assert shown == pytest.approx(expected, rel=0.25)
        assert [row["weekly_percent"] for row in report["by_account"]] == pytest.approx(
            [shown["small"], shown["large"], None]
        )
        assert report["totals"]["weekly_percent"] is None
    text = said(world, "--full")
    assert re.findall(r"Account \d \(resets (\w+)", text)[:3] == ["Sat", "Mon", "Wed"]
    assert text.count("of one weekly limit") == 2
    assert not re.search(r"\bnan\b", text + world.text("report", "--html"), re.IGNORECASE)


@pytest.mark.parametrize("is_back", [False, True], ids=["still silent", "back at work"])
@pytest.mark.parametrize("days", [10, 40])
def test_a_rate_from_an_accounts_last_minutes_outlasts_the_transcripts(world, days, is_back):
    account = Account(world, 1, 3 * DAY)
    account.sitting("s1", 19)
    world.now += days * DAY
    expire(world, days=7)
    if is_back:
        account.sitting("s2", 1)
    for _ in range(2):
        points = world.json("report", "--all")["by_day"]["2027-01-15"]["weekly_percent"]
        assert points == pytest.approx(19 / 9, rel=0.1)


def test_billed_work_takes_nothing_of_a_week(world):
    before = world.measured().json("report")["totals"]["weekly_percent"]
    world.used = {}
    world.write(route("key"), session="api")
    sitting(world, "api", 10)
    assert world.json("report")["totals"]["weekly_percent"] == pytest.approx(before)


# What it says


def test_weeks_with_no_reading_are_named_and_not_counted_as_unused(world):
    world.turn(shown=False)
    for day, used in ((2.5, 60), (23.5, 80)):
        world.now = START + day * DAY
        world.cost["s1"] += 1
        world.statusline(limits(seven=used, seven_reset=START + (day + 0.5) * DAY))
    world.now = START + 25 * DAY
    report = world.json("report")
    assert report["by_account"][0]["unseen_weeks"] == [START + 10 * DAY, START + 17 * DAY]
    assert [week["expired"] for week in report["weeks"]] == [40, 20]
    assert "The weeks that ended 01-25, 02-01 were not seen" in said(world)
    assert "Over 2 weeks that ended 01-18 to 02-08, 30% a week expired unused" in said(world)
    world.now = START + 32 * DAY
    unseen = world.json("report", "--days", 20)["by_account"][0]["unseen_weeks"]
    assert unseen == [START + 17 * DAY, START + 31 * DAY]


def test_each_figure_says_which_dates_it_covers(world):
    sitting(world, "old", 2)
    assert "cover only" not in said(world)
    away(world, 40)
    assert "No transcript is left" in said(world, "--all")
    sitting(world, "new", 3)
    world.now += 2 * DAY
    everything, month = said(world, "--all"), said(world)
    assert re.match(r"All [\w ]+ \(01-1\d to 02-26\): \$0\.20 ", everything)
    assert "cover only the transcripts that are left: 02-24 to 02-26." in everything
    assert month.startswith("Last 30 days (01-27 to 02-26): $0.12 ")
    assert "Spend is on record from 02-24." in month and "cover only" not in month


def test_a_date_of_long_ago_has_its_year(world):
    sitting(world, "old", 2, until="five_hour")
    away(world, 400)
    assert "at 2027-01-15 08:00" in said(world, "--all")


@pytest.mark.parametrize(("days", "weeks", "span"), [(2, 1, "so far"), (21, 3, "each week")])
def test_advice_is_for_a_week_and_the_largest_comes_first(world, days, weeks, span):
    world.used = {}
    world.write(route("key"))
    world.turn()
    world.turn(seconds=2 * HOUR, new=900_000, read=0)
    world.work(3, speed="fast", output=200_000)
    world.now = START + days * DAY
    advice = world.json("report")["advice"]
    saved = [entry["usd"] for entry in advice]
    assert len(saved) == 3 and saved == sorted(saved, reverse=True)
    shown = [float(usd) for usd in re.findall(rf"\$([\d.]+), {span}", said(world))]
    assert shown == pytest.approx([usd / weeks for usd in saved], rel=0.02)


def test_advice_in_points_comes_before_advice_in_dollars(world):
    world.measured()
    world.turn(seconds=2 * HOUR, new=400_000, read=0, shown=False)
    world.work(3, speed="fast", output=200_000, shown=False)
    report = world.json("report")
    assert "no_fast_mode" in [saving["change"] for saving in report["savings"][:2]]
    assert report["advice"][-1]["change"] == "no_fast_mode"


def test_a_large_saving_in_dollars_is_not_crowded_out_by_small_ones_in_points(world):
    world.points_per_turn = 0.3
    world.measured()
    world.work(30, read=250_000)
    for n in range(3):
        world.agent(f"e{n}", turns=12, kind="Explore")
    for n in range(5):
        world.agent(f"g{n}", turns=14)
    world.work(300, session="fast", speed="fast", shown=False, seconds=2)
    assert any("fast" in advice["change"] for advice in world.json("report")["advice"])


def test_a_saving_is_called_weekly_only_with_a_week_of_transcripts(world):
    world.points_per_turn = 0.1
    world.measured()
    for day in range(7):
        world.now += DAY
        world.work(60, read=300_000, session=f"day{day}")
    week, day = (" ".join(world.text("report", "--days", days).split()) for days in (7, 1))
    assert ("each week" in week, "each week" in day, ", so far" in day) == (True, False, True)
