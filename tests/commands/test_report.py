import errno
import multiprocessing
import signal

import pytest

from claude_task.view.text import width
from tests.platforms import needs_forked_workers, needs_signals
from tests.tasks.test_purses import route
from tests.world import DAY, HAIKU, HOUR, OPUS, SONNET, START, TURN_USD, reply_row


@pytest.fixture
def varied(world):
    """A session with one turn of each kind."""
    world.work(3)
    world.turn(model=SONNET, new=52_000, read=0)
    world.turn(new=39_000, read=13_000)
    world.turn(seconds=2 * HOUR, new=52_000, read=0)
    world.write({"type": "system", "subtype": "compact_boundary"})
    world.turn(new=10_000, read=10_000)
    calls = [
        {"type": "tool_use", "id": f"t{n}", "name": "Agent", "input": given}
        for n, given in enumerate([{}, {"model": "haiku"}])
    ]
    world.write(*(reply_row("calls", world.now + 1, content=[call]) for call in calls))
    world.agent("a1", 1, "Explore", new=20_000, read=0, output=10_000)
    world.agent("a2", 1, "Explore", output=100)
    world.work(3)
    return world


def test_the_cache_audit(varied):
    audit = varied.json("report")["audit"]
    after = {
        cause: (turns["count"], round(turns["median_rewritten"], 2))
        for cause, turns in audit["after"].items()
    }
    assert after == {
        "switch": (1, 1),
        "switch_back": (1, 0.75),
        "idle": (1, 1),
        "compaction": (1, 0.5),
        "subagent": (1, 0.04),
        "ordinary": (5, 0.04),
    }
    assert audit["after"]["idle"]["usd"] == pytest.approx(0.43)
    assert audit["after"]["idle"]["rewriting_usd"] == pytest.approx(52_000 * 7.8e-6)
    assert audit["switches_to"][SONNET]["count"] == 1
    assert (audit["subagent_calls"], audit["subagent_calls_without_model"]) == (2, 1)
    assert audit["subagent_start_ups"]["first"] == {"count": 1, "hits": 0}
    assert audit["subagent_start_ups"]["under_5m"] == {"count": 1, "hits": 1}


def causes(world):
    after = world.json("report")["audit"]["after"]
    return {cause: turns["count"] for cause, turns in after.items() if turns["count"]}


def test_a_break_is_measured_against_the_cache_that_was_last_written(world):
    short = {"ephemeral_1h_input_tokens": 0, "ephemeral_5m_input_tokens": 2_000}
    world.turn()
    world.turn(seconds=600, cache_creation=short)
    assert causes(world) == {"ordinary": 1}
    world.turn(seconds=600)
    assert causes(world) == {"ordinary": 1, "idle": 1}


def test_another_spelling_of_the_same_model_is_no_switch(world):
    world.turn()
    world.turn(model=f"{OPUS}-20270101")
    assert causes(world) == {"ordinary": 1}


def test_advice_is_billed_but_is_neither_a_response_nor_a_turn(world):
    advice = {"type": "advisor_message", "model": OPUS, "output_tokens": 1_000}
    world.work(2, iterations=[advice])
    totals = world.json("report")["totals"]
    assert (totals["responses"], totals["usd"]) == (2, pytest.approx(2 * (TURN_USD + 0.02)))
    assert causes(world) == {"ordinary": 1}


def test_a_subagents_own_launches_are_calls_too(world):
    call = {"type": "tool_use", "id": "t1", "name": "Agent", "input": {}}
    world.write(reply_row("nested", content=[call]), agent="a1")
    assert world.json("report")["audit"]["subagent_calls"] == 1


@pytest.mark.parametrize("dearer", [{"read": 150_000}, {"inference_geo": "us"}], ids=["long", "US only"])
def test_turns_on_different_terms_cost_together_what_they_cost_apart(world, dearer):
    for session, terms in (("mixed", [{}, {}, dearer]), ("plain", [{}]), ("dearer", [dearer])):
        for how in terms:
            world.turn(session, model=HAIKU, **how)
    report = world.json("report")
    usd = {session: row["usd"] for session, row in report["by_session"].items()}
    assert usd["mixed"] == pytest.approx(2 * usd["plain"] + usd["dearer"])
    assert report["audit"]["after"]["ordinary"]["usd"] == pytest.approx(usd["plain"] + usd["dearer"])


def test_billed_turns_add_no_points_to_the_audit(world):
    before = world.measured().json("report")["audit"]["after"]["ordinary"]
    world.write(route("key"), session="key")
    world.work(4, session="key", shown=False)
    after = world.json("report")["audit"]["after"]["ordinary"]
    assert after["usd"] == pytest.approx(before["usd"] + 3 * TURN_USD)
    assert after["weekly_percent"] == pytest.approx(before["weekly_percent"])


def test_every_breakdown_adds_up_to_the_total(varied):
    report = varied.json("report")
    for name in ("kind", "project", "model", "day", "role", "session"):
        for unit in ("usd", "weekly_percent"):
            assert sum(row[unit] for row in report[f"by_{name}"].values()) == pytest.approx(
                report["totals"][unit]
            )
    assert report["totals"]["weekly_percent"] == pytest.approx(varied.used["seven_day"], rel=0.2)


def test_writes_to_both_caches_are_counted_and_priced_each_at_its_rate(world):
    world.turn(new=2_000, read=0, output=0, shown=False)
    short = {"ephemeral_1h_input_tokens": 0, "ephemeral_5m_input_tokens": 3_000}
    world.turn(new=3_000, read=0, output=0, shown=False, cache_creation=short)
    totals = world.json("report")["totals"]
    assert totals["cache_write"] == 5_000
    assert totals["usd"] == pytest.approx(2_000 * 8e-6 + 3_000 * 5e-6)


def test_the_return_cost_and_the_savings(varied):
    report = varied.json("report")
    assert report["return_cost"]["usd"] == pytest.approx(10_100 * (8 + 2 * 0.2) / 1e6)
    saved = {saving["change"]: saving["usd"] for saving in report["savings"]}
    assert list(saved) == ["main_on_sonnet", "delegate", "explore_on_haiku"]
    assert saved["delegate"] == pytest.approx((52_000 * 3.9 + 39_000 * 7.8) / 1e6)


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("columns", [40, 60, 80])
def test_it_fits_the_terminal_and_keeps_its_figures(varied, monkeypatch, columns, language):
    monkeypatch.setenv("COLUMNS", str(columns))
    monkeypatch.setenv("LANG", language)
    varied.write(reply_row("far", varied.now, cwd="/home/" + "深い/" * 30), session="s2")
    text = varied.text("report")
    assert max(map(width, text.splitlines())) <= columns
    assert "$0.04 " in text


def test_a_folders_name_stays_text(world):
    world.write(reply_row("odd", START, cwd="/[bold]:smile:[/x]\x1b[2J"))
    text = world.text("report")
    assert r"/[bold]:smile:[/x]\x1b[2J" in text
    assert "\x1b" not in text


def test_the_full_report_adds_the_other_tables_and_the_audit(varied):
    brief, full = varied.text("report"), varied.text("report", "--full")
    for part in ("By day", "cache read (", "re-reading their reports", "a switch back"):
        assert part in full
        assert part not in brief


def test_the_period(world):
    assert "No usage" in world.text("report")
    world.write(*(reply_row(str(age), START - age * DAY) for age in (1, 10, 40)))
    totals = [world.json("report", *args)["totals"] for args in (["--days", 7], [], ["--all"])]
    assert [total["usd"] for total in totals] == pytest.approx([TURN_USD, 2 * TURN_USD, 3 * TURN_USD])
    assert totals[0]["weekly_percent"] is None


def test_a_parallel_scan_gives_the_same_report(varied, monkeypatch):
    alone = varied.json("report")["totals"]["usd"]
    monkeypatch.setenv("CLAUDE_TASK_HOME", str(varied.root / "fresh"))
    monkeypatch.setattr("claude_task.books.library.PARALLEL_FROM_BYTES", 1)
    assert varied.json("report")["totals"]["usd"] == alone


def test_progress_is_shown_only_when_the_new_files_add_up_to_a_long_scan(world, monkeypatch):
    shown = []

    def report_after(*sessions):
        for session in sessions:
            world.write(reply_row(session), b" " * 10_000 + b"\n", session=session)
        world.json("report")

    monkeypatch.setattr("claude_task.books.library.PARALLEL_FROM_BYTES", 15_000)
    monkeypatch.setattr(
        "claude_task.commands.report._show_progress", lambda sizes, total: shown.append((sum(sizes), total))
    )
    report_after("a")
    assert shown == []
    report_after("b", "c")
    report_after()
    size = sum(world.transcript(session).stat().st_size for session in "bc")
    assert shown == [(size, size)]


@needs_forked_workers
def test_a_parallel_scan_needs_no_socket_and_no_current_folder(varied, monkeypatch):
    alone = varied.json("report")["totals"]["usd"]
    monkeypatch.setenv("CLAUDE_TASK_HOME", str(varied.root / "fresh"))
    monkeypatch.setattr("claude_task.books.library.PARALLEL_FROM_BYTES", 1)
    monkeypatch.delattr("socket.socket")
    (gone := varied.root / "gone").mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    assert varied.json("report")["totals"]["usd"] == alone


@needs_signals
def test_workers_leave_ctrl_c_to_the_command(varied, monkeypatch):
    def interrupt_workers(sizes, total):
        list(sizes)
        workers = multiprocessing.active_children()
        for worker in workers:
            worker.interrupt()
            worker.join(0.2)
        seen.append(({worker.exitcode for worker in workers}, signal.getsignal(signal.SIGINT)))

    seen = []
    handler = signal.getsignal(signal.SIGINT)
    monkeypatch.setenv("CLAUDE_TASK_HOME", str(varied.root / "fresh"))
    monkeypatch.setattr("claude_task.books.library.PARALLEL_FROM_BYTES", 1)
    monkeypatch.setattr("claude_task.commands.report._show_progress", interrupt_workers)
    varied.json("report")
    assert seen == [({None}, handler)]


def test_history_splits_the_error_into_turns_and_price(world):
    assert "No task" in world.text("history")
    world.turn()
    for actual in (2, 5, 40):
        world.task(5, actual)
    found = world.json("history")
    ratios = sorted(task["actual"]["usd"] / task["estimate"]["usd"] for task in found["tasks"])
    cost, turns, price = (found["accuracy"][part] for part in ("cost", "turns", "price_per_turn"))
    assert [cost["least"], cost["median"], cost["greatest"]] == pytest.approx(ratios)
    assert turns["greatest"] > 5 > 1.3 > price["greatest"]
    assert "The bad case held for 2 of 3 tasks" in world.text("history")


def savings(world):
    return {saving["change"]: saving["usd"] for saving in world.json("report")["savings"]}


def test_compacting_sooner_saves_the_re_reading_of_a_long_context(world):
    world.work(10, read=50_000, shown=False)
    assert "compact_sooner" not in savings(world)
    world.work(10, read=400_000, shown=False)
    saved = savings(world)["compact_sooner"]
    assert 0 < saved < 10 * 400_000 * 0.2e-6
    world.work(10, read=600_000, shown=False)
    assert savings(world)["compact_sooner"] == pytest.approx(2 * saved + 10 * 200_000 * 0.2e-6)


def test_clearing_after_a_break_saves_most_of_the_rewrite(world):
    world.turn(read=400_000)
    world.turn(seconds=2 * HOUR, new=400_000, read=0)
    rewrite = 400_000 * 8e-6
    assert rewrite / 2 < savings(world)["clear_after_break"] < rewrite


def test_leaving_fast_mode_saves_its_surcharge(world):
    world.work(3, speed="fast")
    total = world.json("report")["totals"]["usd"]
    assert savings(world)["no_fast_mode"] == pytest.approx(total - 3 * TURN_USD)


def test_agents_on_sonnet_save_the_difference_in_price(world):
    world.agent("on-opus", 4)
    world.agent("on-sonnet", 4, model=SONNET)
    on_sonnet = world.json("report")["by_model"][SONNET]["usd"]
    assert savings(world)["agents_on_sonnet"] == pytest.approx(4 * TURN_USD - on_sonnet)


def test_accuracy_leaves_out_work_that_was_broken_off(world):
    world.task(5, 5)
    world.json("work", "--turns", 50)
    world.work(3)
    world.hook("Interrupt")
    world.hook("SessionEnd")
    history = world.json("history")
    assert (len(history["tasks"]), history["accuracy"]["tasks"]) == (2, 1)


def test_the_accuracy_of_the_turn_price_leaves_agents_out(world):
    world.turn()
    estimate = world.json("work", "--turns", 5)
    world.agent("undeclared", 20)
    world.work(5)
    world.json("--done")
    expected_price = estimate["usd"]["expected"] / estimate["turns"]["expected"]
    price = world.json("history")["accuracy"]["price_per_turn"]
    assert price["median"] == pytest.approx(TURN_USD / expected_price)


def test_output_that_cannot_be_written_blames_no_file(world, monkeypatch):
    def echo(text, err=False, **how):
        if not err:
            raise OSError(errno.ENOSPC, "No space left on device")
        said.append(text)

    said = []
    monkeypatch.setattr("click.echo", echo)
    assert world.run("report", "--html").code == 1
    assert said == ["claude-task: Cannot go on (No space left on device). Fix that and try again."]
