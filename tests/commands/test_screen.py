"""What the user sees: the lines, the status line's colours, `/limits`, and the two tables."""

import pytest

from claude_task.view.text import width
from tests.world import TURN_USD, limits

YELLOW, RED = "\x1b[33m", "\x1b[31m"


def batch(world, *tools, **fields):
    world.hook("PostToolBatch", tool_calls=[{"tool_name": tool} for tool in tools], **fields)
    return world.shown


@pytest.mark.parametrize("has_plugin", [True, False])
def test_a_verdict_is_shown_once(world, has_plugin):
    if has_plugin:
        world.plugin()
    world.measured(20, 41)
    world.text("Port it", "--turns", 5)
    shown = batch(world, "Bash", agent_id="a1")
    assert shown == ""
    if has_plugin:
        shown += world.screen()
    shown += batch(world, "Bash") + batch(world, "Bash")
    assert shown.count('OK "Port it" · 5h 20% → ') == 1


def test_an_estimate_that_the_user_ran_is_not_shown_again(world):
    world.measured(20)
    world.text("Port it", "--turns", 5)
    world.prompt()
    assert world.shown + batch(world, "Bash") == ""


@pytest.mark.parametrize(("launches", "lines"), [(1, 0), (3, 1)])
def test_a_denial_gets_a_line_only_where_the_client_shows_none(world, launches, lines):
    world.measured(98)
    for call in range(launches):
        assert world.launch(f"call{call}")
    assert (batch(world, *["Agent"] * launches) + batch(world, "Bash")).count("denied subagents") == lines


@pytest.mark.parametrize(("used", "colour"), [(59, "· "), (60, YELLOW), (89, YELLOW), (90, RED)])
def test_colour_follows_the_configured_thresholds(world, monkeypatch, used, colour):
    world.configure("[five_hour]\nconfirm_at = 60\nrefuse_at = 90\n")
    world.prompt()
    world.statusline(limits(used, 10))
    assert f"{colour}5h {used}%" in world.painted
    assert "· 7d 10%" in world.painted
    monkeypatch.setenv("NO_COLOR", "1")
    world.statusline(limits(used, 10))
    assert "\x1b" not in world.painted


def test_the_week_shows_its_reset_day_when_it_matters(world):
    assert "↻Mon" not in world.statusline(limits(seven=20))
    assert "7d 90% ↻Mon 08:00" in world.statusline(limits(seven=90))


def test_an_open_task_shows_its_own_spend_and_what_is_to_come(world):
    world.measured(20, 41)
    world.json("[red]Port[/] :tada:", "--turns", 10)
    world.work(3)
    world.work(5, session="other")
    task = world.json("status")["tasks"][0]
    assert (task["folder"], task["state"]) == (str(world.project), "running")
    assert task["spent_usd"] == pytest.approx(3 * TURN_USD)
    assert task["to_come_usd"] == pytest.approx(task["expected_usd"] - 3 * TURN_USD)
    assert f"$0.12 of ~${task['expected_usd']:.2f}" in world.statusline(world.reading())
    assert "[red]Port[/] :tada:  project  running  $0.12" in world.relay("limits")["text"]


def test_a_bar_marks_the_even_pace(world):
    world.configure("[budget]\nday = 10\n")
    world.statusline(limits(60))  # one hour of its five has gone, and eight of the day's
    text = world.text("status")
    assert "█" * 5 + "│" + "█" * 10 + "░" * 10 in text
    assert "░" * 8 + "│" + "░" * 17 in text


def test_history_says_what_happened_and_scores_it(world, monkeypatch):
    world.measured(5, 5)
    world.task(6, 5)
    world.json("[b]報告書[/b] " * 9, "--turns", 2)
    world.work(30)
    world.hook("StopFailure", error="rate_limit")
    world.json("--done")
    assert [(task["outcome"], task["bad_case_held"]) for task in world.history()] == [
        ("finished", True),
        ("cut_off", False),
    ]
    monkeypatch.setenv("COLUMNS", "80")
    lines = world.text("history").splitlines()
    assert all(part in lines[1] for part in ("OK", "finished", "5/6", "held"))
    assert all(part in lines[2] for part in ("[b]報告書", "…", "cut off", "30/2", "miss"))
    assert max(width(line) for line in lines) <= 80


def test_the_plugin_is_told_which_file_to_draw_and_a_typed_prompt_clears_it(world):
    world.plugin().measured(20).json("Port it", "--turns", 5)
    world.relay("prompt", event={"origin": {"kind": "plugin"}})
    assert world.screen().startswith('claude-task: OK "Port it"')
    world.relay("prompt", event={"origin": {"kind": "composer"}})
    assert world.screen() == ""
    assert "headless" not in world.plugin("headless", is_interactive=False).screens


def test_a_resumed_session_begins_with_nothing_on_screen(world):
    world.plugin().measured(20).json("Port it", "--turns", 5)
    assert world.screen()
    assert world.plugin().screen() == ""


def test_a_denial_joins_the_tasks_line_and_news_of_a_task_replaces_both(world):
    world.plugin().measured(98).json("Port it", "--turns", 5)
    assert world.launch("call")
    verdict, denial = world.screen().splitlines()
    assert verdict.startswith("claude-task: REFUSE") and denial.startswith("claude-task: denied subagents")
    world.json("Next", "--turns", 5)
    assert "Next" in world.screen() and "\n" not in world.screen()
    world.json("--cancel")
    assert world.screen() == ""


@pytest.mark.parametrize("has_plugin", [True, False])
def test_done_leaves_a_line_of_actual_against_estimate(world, has_plugin):
    if has_plugin:
        world.plugin()
    expected = world.measured(20).json("Port it", "--turns", 5)["usd"]["expected"]
    world.work(8)
    world.json("--done")
    line = world.screen() if has_plugin else batch(world, "Bash")
    assert line.startswith('claude-task: Done "Port it" · 8 points ($0.32), against an estimate of ')
    assert line.endswith(f"(${expected:.2f})")


def test_the_sum_adds_up_beside_another_session(world):
    world.plugin().measured(20).json("Other", "--turns", 10, session="s2")
    window = world.json("Port it", "--turns", 5)["windows"]["five_hour"]
    assert f"with {window['others']:.0f} from other work" in world.screen()


def test_what_has_been_learned_is_behind_status_full(world):
    world.measured(20)
    brief, full = world.text("status"), world.text("status", "--full")
    assert "learned" in full and "learned" not in brief + world.relay("limits")["text"]
    assert "5h" in brief.splitlines()[0]


@pytest.mark.parametrize("columns", [60, 100])
def test_limits_fits_the_terminal(world, columns):
    world.measured(20).json("A long description of the work " * 4, "--turns", 5)
    widest = max(map(width, world.relay("limits", columns=columns)["text"].splitlines()))
    assert columns - 15 < widest <= columns - 6


@pytest.mark.parametrize("columns", range(60, 125, 10))
def test_a_narrow_status_line_keeps_a_tasks_state_and_name(world, monkeypatch, columns):
    world.measured(95, 41).json("Port the importer", 20, "--turns", 20)
    monkeypatch.setenv("COLUMNS", str(columns))
    line = world.statusline(world.reading())
    assert "? may not fit: Port the" in line and "5h 95%" in line
    assert width(line) <= columns


def test_a_notice_goes_to_the_plugin_and_is_not_also_shown_by_the_client(world):
    world.plugin().measured(96).stop()
    assert "fills in about" in world.prompt()
    assert world.shown == "" and world.screen().startswith("claude-task: ")
