import errno
import json
from unittest import mock

import pytest

from claude_task.commands import cli
from claude_task.view.text import width
from tests.world import FABLE, HOUR, SONNET


def usd(world, *args, **how):
    return world.estimate(*args, **how)["usd"]["expected"]


def test_no_percent_is_shown_before_it_is_measured(world):
    said = world.text("Write the report", 40, "--turns", 22)
    assert "%" not in said
    assert "UNKNOWN No reading has come from the status line" in said


def test_an_api_key_user_is_told_why_there_is_no_verdict(world):
    world.cost["s1"] = 1
    world.statusline(None)
    assert "API key" in world.text("work", 10)


@pytest.mark.parametrize(
    ("five", "verdict", "code"), [(30, "ok", 0), (65, "confirm", 10), (90, "refuse", 11)]
)
def test_every_verdict_exits_zero_unless_asked(world, five, verdict, code):
    assert world.run("work", "--turns", 7, "--exit-code").code == 12
    world.measured(five)
    assert world.json("work", "--turns", 7)["verdict"] == verdict
    assert world.run("work", "--turns", 7, "--exit-code").code == code


def test_a_turn_is_priced_at_the_live_model_and_context(world):
    world.turn()
    small = usd(world)
    world.turn(read=600_000)
    large = usd(world)
    world.turn(read=600_000, model=SONNET)
    assert large > 2.5 * small
    assert usd(world) == pytest.approx(large / 2)


def test_the_transcript_stands_in_for_a_silent_status_line(world):
    world.turn(read=300_000, model=SONNET, shown=False)
    said = world.estimate()
    assert (said["model"], said["context"]) == (SONNET, 302_000)


def test_a_long_task_is_priced_with_compaction(world):
    world.turn()
    assert usd(world, 8_000) == pytest.approx(2 * usd(world, 4_000), rel=0.1)


def test_a_switch_of_model_pays_for_its_cache(world):
    world.turn(read=398_000)
    assert usd(world, 10, "--model", "opus") == usd(world)
    assert usd(world, 10, "--model", "sonnet") == pytest.approx(usd(world) / 2 + 400_000 * 4e-6)


def test_a_cold_cache_counts_only_where_it_is_still_to_be_paid(world):
    world.turn(read=398_000)
    warm = usd(world)
    world.now += 2 * HOUR
    assert usd(world) == warm
    assert usd(world, 10, "--session", "s1", session=None) == pytest.approx(warm + 400_000 * 8e-6)


def test_agents_do_not_all_have_their_bad_case_together(world):
    world.turn()
    alone, many = world.estimate()["usd"], world.estimate(10, "--agents", 4)["usd"]
    assert many["high"] / many["expected"] < alone["high"] / alone["expected"]


def test_a_report_costs_more_the_longer_it_is_carried_and_a_fork_carries_the_context(world):
    world.turn(read=400_000)
    short, long = (
        world.estimate(turns, "--agent", "Explore:haiku")["agents"][0]["usd"] for turns in (5, 500)
    )
    plain, fork = world.estimate(5, "--agent", "general-purpose", "--agent", "fork")["agents"]
    assert long > short
    assert fork["usd"] > 2 * plain["usd"]


def test_other_sessions_tasks_count_until_they_are_quiet_for_ten_minutes(world):
    world.measured()
    points = world.json("other work", "--turns", 10, session="s2")["windows"]["five_hour"]["points"][
        "expected"
    ]
    assert world.estimate()["windows"]["five_hour"]["others"] == pytest.approx(points)
    assert "other work +" in world.text("work", "--turns", 5, "--dry-run")
    world.turn(session="s2")
    assert world.estimate()["windows"]["five_hour"]["others"] == pytest.approx(points - 1, abs=0.2)
    world.now += 601
    assert world.estimate()["windows"]["five_hour"]["others"] == 0


def test_work_that_spans_a_reset_is_split(world):
    world.measured(60)
    assert world.estimate(20)["verdict"] == "refuse"
    world.now = world.resets["five_hour"] - 120
    said = world.estimate(20)
    window = said["windows"]["five_hour"]
    assert said["verdict"] == "ok"
    assert window["after"]["high"] - 60 + window["after_reset"] == pytest.approx(window["points"]["high"])


def test_nobody_sits_on_a_question_just_before_a_reset(world):
    world.measured(97)
    world.now = world.resets["five_hour"] - 180
    assert world.estimate()["retry_at"] == world.resets["five_hour"]
    assert "then start without asking" in world.text("work", "--turns", 10)


def test_alternatives_give_the_same_verdict_when_asked_for(world):
    world.points_per_turn = 0.5
    world.measured(55)
    said = world.estimate(8, "--agents", 2)
    found = {option["kind"]: option for option in said["alternatives"]}
    assert not said["proceed"]
    cheaper = ["--agent", f"general-purpose:{found['agent_model']['value']}"] * 2
    assert world.estimate(8, *cheaper)["verdict"] == found["agent_model"]["verdict"] == "ok"
    assert world.estimate(8, "--agents", found["agents"]["value"])["verdict"] == "ok"
    assert world.estimate(8, "--agents", found["agents"]["value"] + 1)["verdict"] != "ok"


def test_an_estimate_stays_under_ten_lines(world):
    world.measured(40)
    world.turn(model=FABLE, read=100_000)
    lines = world.text("work", "--turns", 6, "--agent", "Explore:claude-haiku-9").splitlines()
    assert len(lines) <= 9
    assert "Fable's own weekly cap was not checked; no price for claude-haiku-9" in lines[5]


def test_fast_mode_spends_dollars_but_no_points(world):
    world.measured()
    plain = usd(world)
    world.statusline(world.reading(), fast_mode=True)
    said = world.estimate()
    assert (said["usd"]["expected"], said["windows"]["five_hour"]["points"]["high"]) == (
        pytest.approx(2 * plain),
        0,
    )


@pytest.mark.parametrize(
    ("args", "advice"),
    [
        (["work", "-5"], "negative"),
        (["work", "--turns", "-1"], "from 1 to 10,000"),
        (["work", "--turns", "0"], "from 1 to 10,000"),
        (["work", "--turns", "1e9"], "whole number"),
        (["work", "--turns", "9" * 5_000], "whole number"),
        (["work", "nan"], "MINUTES must be a number"),
        (["work", "inf"], "MINUTES must be a number"),
        (["work", "5", "--agents", "100000"], "from 0 to 1,000"),
        (["work", "5", "--agents", "0", "--agent", "Plan"], "Drop --agents"),
        (["work", "5", "--agent", "Plan:"], "TYPE:MODEL"),
        (["work", "5", "--agent", "Plan:hiaku"], "not a model"),
        (["work", "5", "--model", "gpt"], "not a model"),
        (["  ", "5"], "Describe the task"),
        (["--turns", "5"], "Describe the task"),
        (["x" * 1_001, "5"], "Shorten it"),
        (["stauts"], "is not a command"),
        (["work", "5", "--truns", "3"], "--turns"),
        (["--done"], "No task is open"),
        (["--cancel"], "No task is open"),
        (["--done", "--cancel"], "only one"),
        (["report", "--days", "3", "--all"], "either"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(world, args, advice):
    before = world.files()
    result = world.run(*args)
    assert (result.code != 0, result.out, result.err.count("\n")) == (True, "", 1)
    assert advice in result.err
    assert world.files() == before


def test_large_but_real_numbers_are_valid(world):
    world.measured()
    assert world.json("work", "--turns", 1_000, "--agents", 100)["verdict"] == "refuse"


def test_start_allows_a_description_that_is_a_command(world):
    assert world.json("start", "report", 10)["description"] == "report"


def test_control_characters_in_a_description_stay_text(world):
    name = "a\x1b[31m\nOK {x}\u202e\udcff"
    shown = [
        world.text(name, 5),
        world.text("status"),
        world.statusline(),
        world.text("--done"),
        world.text("history"),
    ]
    assert not any(char in "".join(shown) for char in "\x1b\u202e")
    assert shown[0].startswith(r"task    a\x1b[31m\nOK {x}\u202e?")


def test_the_verdict_prints_when_it_cannot_be_recorded(world):
    world.measured()
    with (
        mock.patch("os.open", side_effect=OSError(errno.EROFS, "Read-only file system")),
        mock.patch("sys.argv", ["claude-task", "work", "5", "--session", "s1"]),
        mock.patch("click.echo") as echo,
    ):
        assert cli.main() == 0
    said = echo.call_args.args[0]
    assert "not recorded" in said
    assert "sandbox.filesystem.allowWrite" in said
    assert "It fits." in said
    assert world.json("status")["tasks"] == []


def test_a_plain_terminal_uses_this_folders_session_and_never_guesses(world):
    assert world.json("work", 5, session=None)["session"] is None
    world.turn()
    assert world.json("first", 5, session=None)["session"] == "s1"
    world.turn(session="s2")
    world.json("second", 5, session="s2")
    result = world.run("--done", session=None)
    assert result.code == 1
    assert "--session s1 (first); --session s2 (second)" in result.err
    assert world.json("--done", "--session", "s2", session=None)["description"] == "second"


def test_cc_sid_comes_before_the_clients_variable(world, monkeypatch):
    monkeypatch.setenv("CC_SID", "chosen")
    assert world.json("work", 5)["session"] == "chosen"


@pytest.mark.parametrize("by", ["config", "locale"])
def test_japanese(world, monkeypatch, by):
    world.configure('language = "ja"') if by == "config" else monkeypatch.setenv("LANG", "ja_JP.UTF-8")
    world.measured(65)
    lines = world.text("報告書を書く", 40, "--turns", 7).splitlines()
    assert lines[5].startswith("上限に近づく 悪い場合は 5h が 85% を超えます。")
    assert {width(line) - width(line.split(None, 1)[1]) for line in lines[:5]} == {10}
    assert "? 承認待ち: 報告書を書く 約40分" in world.statusline(world.reading())
    assert world.text("--done").startswith("実績      $")
    assert json.dumps(world.estimate(7)).isascii()


def test_agents_overrun_partly_together(world):
    def margin(agents):
        cost = world.estimate(1, "--agents", agents)["usd"]
        return cost["high"] - cost["expected"]

    world.turn()
    # Four times the agents need twice the margin if they are independent, and four times if they move as one.
    assert 2.5 < margin(400) / margin(100) < 4


def test_a_task_that_has_stopped_holds_no_room_until_it_resumes(world):
    world.measured()
    world.json("other work", "--turns", 10, session="s2")
    world.stop(session="s2")
    assert world.estimate()["windows"]["five_hour"]["others"] == 0
    world.prompt(session="s2")
    assert world.estimate()["windows"]["five_hour"]["others"] > 0


def test_a_refused_task_holds_no_room_until_it_is_approved(world):
    world.measured(95)
    assert world.json("too big", "--turns", 30, session="s2")["verdict"] == "refuse"
    assert world.estimate()["windows"]["five_hour"]["others"] == 0
    world.json("--approve", session="s2")
    assert world.estimate()["windows"]["five_hour"]["others"] > 0


def test_a_session_that_only_redraws_its_status_line_is_not_live(world):
    world.cost["s1"] = 1
    world.statusline()
    world.now += HOUR
    world.statusline()
    assert world.json("work", 5, session=None)["session"] is None
