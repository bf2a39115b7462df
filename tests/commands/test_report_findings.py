"""What `report` says happened, and what it advises."""

import shutil

import pytest

from tests.conftest import SAMPLES
from tests.months import limit_row, live_through, shell_call
from tests.world import DAY, HOUR, SONNET, START, TURN_USD, limits, reply_row, usage


@pytest.mark.parametrize(
    ("sample", "resets_at"),
    [("auto_continue", 1798873305), ("rate_limit_interrupt_failed_agents", 1798882098)],
)
def test_the_real_clients_limit_error_is_a_cut_off(world, sample, resets_at):
    shutil.copytree(SAMPLES / "transcripts" / sample, world.claude, dirs_exist_ok=True)
    (cut_off,) = world.json("report", "--all")["cut_offs"]
    assert cut_off["window"] == "five_hour"
    assert cut_off["at"] < cut_off["until"] <= resets_at


def test_retries_and_other_sessions_share_a_cut_off_and_overlaps_count_once(world):
    world.turn(shown=False)
    world.write(limit_row(START + 60, START + 2 * HOUR), limit_row(START + 600, START + 2 * HOUR + 1))
    world.write(limit_row(START + 90, START + 2 * HOUR), session="s2")
    world.write(limit_row(START + HOUR, START + 3 * HOUR + 60, "seven_day_opus"))
    world.now += DAY
    report = world.json("report")
    assert [cut_off["sessions"] for cut_off in report["cut_offs"]] == [["s1", "s2"], ["s1"]]
    assert report["locked_out_hours"] == 3
    assert "Cut off 2 times (5h ×1, 7d opus ×1)" in world.text("report")


def test_a_lockout_counts_up_to_now_and_ends_when_work_goes_on(world):
    world.write(limit_row(START, START + 4 * HOUR))
    world.now += HOUR
    assert world.json("report")["locked_out_hours"] == 1
    world.turn(seconds=HOUR, shown=False)
    world.now += DAY
    assert world.json("report")["locked_out_hours"] == 2


@pytest.mark.parametrize(
    "damage",
    [
        {"error": "overloaded"},
        {"quotaLimits": None},
        {"quotaLimits": {"rateLimitType": "x", "resetsAt": 1e18}},
    ],
)
def test_other_errors_are_no_cut_off(world, damage):
    world.write(limit_row(START, START + HOUR) | damage)
    assert world.json("report")["cut_offs"] == []


def test_a_full_reading_is_a_cut_off_unless_extra_usage_carried_on(world):
    world.measured(100)
    assert len(world.json("report")["cut_offs"]) == 1
    world.work(5, seconds=100)
    report = world.json("report")
    assert report["cut_offs"] == []
    assert report["extra_usage_usd"] == pytest.approx(5 * TURN_USD)
    assert "Paid extra usage, past a full limit or on credits: $0.20." in world.text("report")


def test_an_api_keys_spend_is_billed_but_not_extra_usage(world):
    world.write({"type": "api-request-route", "credential": "key"})
    world.work(5, shown=False)
    report = world.json("report")
    assert (report["extra_usage_usd"], report["by_window"]) == (0, [])
    assert "Billed outside any plan: $0.20." in world.text("report")


def test_only_a_week_seen_to_its_end_has_expired_allowance(world):
    world.turn(shown=False)
    for day, used, reset_day in ((2.5, 70, 3), (4, 10, 10), (16, 30, 17.5)):
        world.now = START + day * DAY
        world.cost["s1"] += 1
        world.statusline(limits(seven=used, seven_reset=START + reset_day * DAY))
    assert [week["expired"] for week in world.json("report")["weeks"]] == [30, None]
    assert "30% of the week that ended 01-18 expired unused." in world.text("report")


def test_our_own_cost_is_the_turns_that_call_nothing_else(world):
    ours, other = shell_call("claude-task --done"), shell_call("grep claude-task README.md")
    cold = usage(new=52_000, read=0)
    world.write(reply_row("alone", content=[ours], tokens=cold), reply_row("other", content=[other]))
    world.write(reply_row("shared", content=[ours]))
    assert world.json("report")["own_cost"]["turns"] == 2
    world.write(reply_row("shared", content=[other]))
    own = world.json("report")["own_cost"]
    assert (own["turns"], own["usd"]) == (1, pytest.approx((52_000 * 0.2 + 700 * 20) / 1e6))


def test_windows_follow_the_readings_and_are_inferred_without_them(world):
    world.write(*(reply_row(str(hours), START - hours * HOUR) for hours in (20, 16, 14, 3)))
    world.work(3)
    windows = []
    for window in world.json("report")["by_window"]:
        hours = [(window[edge] - START) / HOUR for edge in ("started_at", "resets_at")]
        windows.append((*hours, window["used"], round(window["usd"] / TURN_USD)))
    assert windows == [(-20, -15, None, 2), (-14, -9, None, 1), (-3, -1, None, 1), (-1, 4, 3, 3)]


def test_advice_names_its_cases_in_points(world):
    world.measured()
    world.turn(seconds=2 * HOUR, new=400_000, read=0, shown=False)
    world.agent("big", 3, "reviewer", output=30_000, shown=False)
    advice = {entry["change"]: entry["cases"] for entry in world.json("report")["advice"]}
    assert [case["session"] for case in advice["clear_after_break"]] == ["s1"]
    assert [case["agent_type"] for case in advice["agents_on_sonnet"]] == ["reviewer"]
    text = world.text("report")
    assert "cold prompt at 01-15 10:07 in project: " in text
    assert f"reviewer ×1: {advice['agents_on_sonnet'][0]['weekly_percent']:.1f}% of a week" in text


def test_it_counts_each_agent_that_would_have_saved_under_its_own_type(world):
    world.measured()
    for name, kind in (("a1", "reviewer"), ("a2", "reviewer"), ("a3", "Plan")):
        world.agent(name, 3, kind, output=30_000, shown=False)
    world.agent("cheap", 3, "reviewer", model=SONNET, shown=False)
    text = world.text("report")
    assert "reviewer ×2: " in text and "Plan ×1: " in text


def test_a_trifle_is_no_advice(world):
    world.agent("small", 4)
    assert world.json("report")["savings"]
    assert "Nothing large enough" in world.text("report")


def test_sonnet_is_advised_only_after_a_cut_off_and_then_in_order_of_saving(world):
    world.work(40, output=20_000, shown=False)
    world.turn(seconds=2 * HOUR, new=300_000, read=0, shown=False)
    assert [entry["change"] for entry in world.json("report")["advice"]] == ["clear_after_break"]
    world.write(limit_row(world.now, world.now + HOUR))
    report = world.json("report")
    assert report["savings"][0]["change"] == "main_on_sonnet"
    assert [entry["change"] for entry in report["advice"]] == ["main_on_sonnet", "clear_after_break"]
    assert report["advice"][0]["usd"] > report["advice"][1]["usd"]


def test_a_busy_fortnight_takes_half_a_page_and_opens_with_what_happened(world):
    live_through(world, 14)
    text = world.text("report")
    assert len(text.splitlines()) <= 40
    assert text.index("Cut off") < text.index("What would have saved") < text.index("By session")


def test_the_page_and_json_exclude_each_other(world):
    assert "either --html or --json" in world.run("report", "--html", "--json").err
