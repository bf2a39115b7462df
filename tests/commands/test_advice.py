"""What an estimate tells Claude to do can be done."""

import pytest


def verdict_line(world, *args):
    lines = world.text("work", "--dry-run", *args).splitlines()
    return next(line for line in lines if line.startswith(("OK", "CONFIRM", "REFUSE")))


@pytest.mark.parametrize("used", [99, 100])
def test_on_a_full_meter_it_names_the_reset_and_no_smaller_piece(world, monkeypatch, used):
    world.plugin().measured(used)
    assert "It needs the user's yes" in verdict_line(world, "--turns", 15)
    assert [option["kind"] for option in world.estimate(15)["alternatives"]] == ["wait"]
    world.json("work", "--turns", 15)
    assert world.relay("called")["ask"]["options"] == [
        "Start",
        "Wait until 12:00 (recommended)",
        "Don't start",
    ]
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "0")
    unattended = verdict_line(world.plugin(is_interactive=False), "--turns", 15)
    assert "Do not start" in unattended and "12:00" in unattended


@pytest.mark.parametrize("used", range(55, 100, 4))
def test_no_piece_is_too_small_to_be_of_use(world, used):
    world.measured(used)
    sizes = [option["value"] for option in world.estimate(15)["alternatives"] if option["kind"] == "turns"]
    assert all(size >= 5 for size in sizes)
    assert sizes or used > 60


def test_an_estimate_lists_the_best_three_alternatives(world):
    world.points_per_turn = 0.2
    assert len(world.measured(60).estimate(20, "--agents", 3)["alternatives"]) == 3


def test_only_the_bad_case_is_said_to_reach_a_threshold_when_only_it_does(world):
    world.measured(75)
    assert "REFUSE 5h reaches 100% in the bad case." in verdict_line(world, "--turns", 15)
    assert "REFUSE 5h would reach 100%." in verdict_line(world, "--turns", 60)


def test_a_reset_days_ahead_is_no_way_to_do_the_task(world):
    world.measured(seven=99)
    said = world.text("work", "--turns", 15)
    assert "wait" not in said.lower()
    assert "wait" not in [option["kind"] for option in world.estimate(15)["alternatives"]]


@pytest.mark.parametrize(("threshold", "used", "shown"), [(80, 79.6, "79.6%"), (82.3, 82.4, "82.4%")])
def test_rounding_never_crosses_a_threshold(world, threshold, used, shown):
    world.configure(f"confirm_at = {threshold}")
    world.cost["s1"] = 1
    world.statusline({"five_hour": {"used_percentage": used, "resets_at": world.resets["five_hour"]}})
    assert f"5h {shown}" in world.text("status")


@pytest.mark.parametrize(
    "args",
    [
        ["--json", "history", "--last", 5],
        ["--session", "s1", "--json", "status"],
        ["--session=s1", "status", "--json"],
        ["--days", 7, "--json", "report"],
    ],
    ids=str,
)
def test_an_option_may_come_before_the_command(world, args):
    assert world.text(*args).startswith('{"schema": 1')
    assert world.json("status")["tasks"] == []


def test_but_install_cannot_be_reached_around_its_permission_rule(world):
    assert world.run("--yes", "install").code != 0
    assert list(world.claude.iterdir()) == []


def test_a_wait_that_outlasts_the_cache_includes_its_rebuild(world):
    world.measured(90)
    estimate = world.estimate(15)
    [wait] = [option for option in estimate["alternatives"] if option["kind"] == "wait"]
    assert wait["usd"]["expected"] == pytest.approx(estimate["usd"]["expected"] + 52_000 * 8e-6)


def test_when_no_one_change_is_enough_it_offers_fewer_turns_and_no_agents(world):
    world.measured(seven=80)
    estimate = world.estimate(60, "--agent", "fork", "--agent", "fork", "--agent", "fork")
    options = {option["kind"]: option["verdict"] for option in estimate["alternatives"]}
    assert options["turns_alone"] == "ok"
