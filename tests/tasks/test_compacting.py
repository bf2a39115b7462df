"""Compacting between tasks: when it happens, when it never does, and what is said about it."""

import json
import os
import re
from math import isfinite

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claude_task.model.cost.compacting import threshold, turns_to_come
from claude_task.model.cost.conversation import Conversation, TurnPricer
from claude_task.store.prices import load_prices
from tests.months import limit_row
from tests.tasks.test_purses import route
from tests.world import DAY, FABLE, HAIKU, HOUR, OPUS, SONNET, reply_row, usage

LONG = 150_000
READ, WRITE, OUTPUT = 0.2e-6, 8e-6, 20e-6  # dollars for a token of Opus


@pytest.fixture
def on(world):
    world.configure("compact = true")
    world.points_per_turn = 0.2
    return world.plugin()


def reply(world, context=LONG, message="Done.", running=(), session="s1", turns=1):
    """A prompt, and the turns that answer it."""
    world.prompt(session=session)
    world.work(turns, session=session, read=context - 2_000)
    world.stop(message, running, session)
    return world


def compacts(world, session="s1"):
    return world.relay("idle", session).get("compact", False)


def boundary(world, trigger="manual"):
    world.now += 20
    world.write({"type": "system", "subtype": "compact_boundary", "compactMetadata": {"trigger": trigger}})


def compact(world):
    assert compacts(world)
    boundary(world)
    world.relay("compacted", has_happened=True)


def on_a_key(world, settings=""):
    world.configure(f"compact = true\n{settings}")
    world.used = {}
    world.write(route("key"))
    return world.plugin()


# When


@pytest.mark.parametrize("config", ["", "compact = false"])
def test_it_is_off_unless_turned_on(world, config):
    world.configure(config)
    assert not compacts(reply(world.plugin(), 300_000))
    assert world.screen() == ""


@pytest.mark.parametrize(("context", "expected"), [(60_000, False), (105_000, False), (115_000, True)])
def test_at_first_it_begins_at_about_110_000_tokens(on, context, expected):
    assert compacts(reply(on, context)) == expected


def test_the_summary_is_told_what_to_keep(on):
    instructions = reply(on).relay("idle")["instructions"]
    for part in ("decision", "open questions", "state of the work"):
        assert part in instructions


@pytest.mark.parametrize("has_happened", [True, False])
def test_one_line_is_shown_if_it_happened(on, has_happened):
    on.plugin("s2")
    assert compacts(reply(on))
    assert compacts(reply(on, 200_000, session="s2"), "s2")
    on.relay("compacted", has_happened=has_happened)
    line = "claude-task: Compacted 150k tokens between tasks, so that the next ones cost less."
    assert (on.screen(), on.screen("s2")) == (line if has_happened else "", "")


def test_it_is_asked_for_once_a_turn(on):
    assert compacts(reply(on))
    on.now += 60
    assert not compacts(on)
    assert compacts(reply(on))


def test_one_that_fails_is_not_tried_again_until_the_conversation_has_grown(on):
    assert compacts(reply(on))
    on.relay("compacted", has_happened=False)
    assert not compacts(reply(on, 160_000))
    compact(reply(on, 200_000))
    assert compacts(reply(on))


def test_another_sessions_compaction_does_not_stand_for_this_ones(on):
    reply(on.plugin("s2"), session="s2")
    assert compacts(reply(on))
    assert compacts(on, "s2")


def test_what_the_user_has_just_compacted_is_left_alone(on):
    boundary(reply(on))
    assert not compacts(on)


def test_a_headless_run_is_left_alone(on, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "0")
    reply(on.plugin(is_interactive=False))
    assert not on.relay("idle", is_interactive=False).get("compact")


# Never


def test_never_in_the_middle_of_a_task(on):
    reply(on, 50_000).json("Port it", "--turns", 8)
    assert not compacts(reply(on))
    on.json("--done")
    assert compacts(reply(on))


def test_never_once_the_next_prompt_is_in(on):
    reply(on).prompt()
    assert not compacts(on)


@pytest.mark.parametrize(("event", "fields"), [("Interrupt", {}), ("StopFailure", {"error": "unknown"})])
def test_never_after_a_turn_that_was_broken_off(on, event, fields):
    reply(on, 50_000).prompt()
    on.turn(read=LONG)
    on.hook(event, **fields)
    assert not compacts(on)


def test_never_while_an_agent_runs(on):
    assert not compacts(reply(on, running=["a1"]))
    assert compacts(reply(on))


def test_nor_while_one_that_was_launched_has_yet_to_end(on):
    assert reply(on.measured()).launch("t1") is None
    assert not compacts(on)


def test_never_while_a_task_is_parked(on):
    on.points_per_turn = 1
    on.measured(70).json("Large", "--turns", 60)
    on.json("--wait")
    assert not compacts(reply(on))
    on.json("--cancel")
    assert compacts(reply(on))


@pytest.mark.parametrize(
    "message",
    [
        "Shall I drop the old table?",
        "Which one?\n\n1. Keep the index\n2. Rebuild it",
        "Please confirm, and I will push.",
        "Let me know which you prefer.",
        "このまま進めてよろしいですか。",
    ],
)
def test_never_after_a_reply_that_awaits_an_answer(on, message):
    assert not compacts(reply(on, message=message))


def test_never_after_a_plan(on):
    reply(on).hook("Stop", last_assistant_message="Here is the plan.", permission_mode="plan")
    assert not compacts(on)


def test_a_question_early_in_a_long_reply_awaits_nothing(on):
    assert compacts(reply(on, message="Why did it fail? " + "The lock was held. " * 60))


@pytest.mark.parametrize(("pause", "expected"), [(HOUR - 300, True), (HOUR + 300, False)])
def test_never_on_a_cold_cache(on, pause, expected):
    reply(on).now += pause
    assert compacts(on) == expected


@pytest.mark.parametrize("window", ["five", "seven"])
@pytest.mark.parametrize(("used", "expected"), [(80, True), (92, False), (100, False)])
def test_never_near_a_limit(on, window, used, expected):
    assert compacts(reply(on.measured(**{window: used}))) == expected


def test_nor_where_it_would_take_half_of_what_is_left(on):
    on.points_per_turn = 1
    assert not compacts(reply(on.measured(82)))


@pytest.mark.parametrize(("budget", "expected"), [(20, True), (0.5, False)])
def test_never_near_a_budget(world, budget, expected):
    assert compacts(reply(on_a_key(world, f"[budget]\nday = {budget}"))) == expected


def test_a_local_model_costs_nothing_and_is_left_alone(on):
    on.used = {}
    on.prompt()
    on.work(2, model="qwen3-coder:30b", read=LONG)
    on.stop()
    assert not compacts(on)


# By the user's own figures


def earlier_sessions(world, turns, then=2 * HOUR, **row):
    for n in range(20):
        world.now += 60
        rows = [reply_row(f"e{n}-{turn}", world.now - turns + turn, **row) for turn in range(turns)]
        world.write(*rows, session=f"earlier{n}")
    world.now += then


@pytest.mark.parametrize("purse", ["plan", "key"])
def test_someone_whose_sessions_end_soon_is_compacted_later(on, purse):
    earlier_sessions(on, turns=3)
    if purse == "key":
        on_a_key(on)
    assert not compacts(reply(on, 130_000))
    assert compacts(reply(on, 360_000))


def test_someone_whose_sessions_go_on_is_compacted_sooner(world):
    earlier_sessions(world, turns=200)
    assert not compacts(reply(on_a_key(world), 75_000))
    assert compacts(reply(world, 100_000))


@pytest.mark.parametrize("how", [{"then": 60}, {"entrypoint": "sdk-cli"}], ids=["still open", "headless"])
def test_only_attended_sessions_that_are_over_show_how_long_one_lasts(on, how):
    earlier_sessions(on, turns=3, **how)
    assert compacts(reply(on, 115_000))


@pytest.mark.parametrize(("purse", "expected"), [("key", True), ("plan", False)])
def test_a_key_goes_by_dollars_in_which_a_re_read_weighs_more(on, purse, expected):
    earlier_sessions(on, turns=60)
    if purse == "key":
        on_a_key(on)
    assert compacts(reply(on, 105_000)) == expected


def test_so_does_fast_mode_on_a_plan(on):
    earlier_sessions(on, turns=60)
    on.prompt()
    on.turn(read=103_000, speed="fast", last=True)
    on.statusline(on.reading(), fast_mode=True)
    on.stop()
    assert compacts(on)


def pricer(model=OPUS):
    return TurnPricer(Conversation(model, LONG), load_prices({})[model], {})


lengths = st.lists(st.integers(0, 5_000), max_size=25)
models = st.sampled_from([OPUS, SONNET, HAIKU, FABLE])


@given(models, st.booleans(), st.integers(0, 5_000), lengths)
def test_the_threshold_is_a_size_that_leaves_something_to_drop(model, in_dollars, so_far, earlier):
    found = threshold(pricer(model), in_dollars, so_far, earlier)
    assert isfinite(found) and found >= 80_000
    assert found == pytest.approx(threshold(pricer(model), in_dollars, so_far, earlier[::-1]))
    assert threshold(pricer(model), in_dollars, so_far, []) == pytest.approx(110_000)


@given(models, st.booleans(), st.integers(0, 300), lengths, st.integers(1, 300))
def test_longer_sessions_never_raise_the_threshold(model, in_dollars, so_far, rests, more):
    shorter = [so_far + rest for rest in rests]
    longer = [length + more for length in shorter]
    before, after = (threshold(pricer(model), in_dollars, so_far, earlier) for earlier in (shorter, longer))
    assert after <= before + 1e-6


@given(st.integers(1, 5_000), lengths)
def test_sessions_that_never_got_this_far_say_nothing_of_the_rest(so_far, earlier):
    assert 0 < turns_to_come(so_far, earlier) <= 200
    assert turns_to_come(so_far, [*earlier, so_far - 1]) == turns_to_come(so_far, earlier)


def test_with_much_evidence_it_is_where_the_re_reads_win_back_the_cost_with_a_margin():
    found = threshold(pricer(), True, 10, [60] * 100_000)
    won_back = 50 * (found - 45_000) * READ
    assert won_back == pytest.approx(1.6 * pricer().compaction(110_000).usd, rel=0.01)


def test_however_long_sessions_last_a_short_conversation_is_left_alone():
    assert threshold(pricer(), True, 10, [5_000] * 1_000) == 80_000


# The suggestion


def heavy_week(world, context=400_000, was_cut_off=True):
    world.points_per_turn = 0.05
    world.plugin().work(30, read=context, shown=False)
    if was_cut_off:
        world.write(limit_row(world.now, world.now + 60))
    world.now += 120
    return world


def is_suggested(world, session="s1"):
    assert not compacts(reply(world.plugin(session), session=session), session)
    return "compact = true" in world.screen(session)


def test_it_is_suggested_once_with_the_users_own_figure(world):
    assert is_suggested(heavy_week(world))
    (line,) = world.screen().splitlines()
    assert "`claude-task config`" in line
    assert 10 <= int(re.search(r"about (\d+)%", line)[1]) <= 70
    assert not is_suggested(world, "s2")
    world.now += 2 * DAY
    assert not is_suggested(heavy_week(world), "s3")


def test_not_to_someone_who_met_no_limit_until_they_do(world):
    assert not is_suggested(heavy_week(world, was_cut_off=False))
    world.now += DAY + 60
    assert is_suggested(heavy_week(world))


@pytest.mark.parametrize("limit", ["a full meter", "a spent budget"])
def test_a_limit_can_be_met_with_no_rejection(world, limit):
    if limit == "a spent budget":
        world.configure("[budget]\nday = 1")
        world.used = {}
        world.write(route("key"))
    heavy_week(world, was_cut_off=False)
    if limit == "a full meter":
        world.used["five_hour"] = 100
        world.turn()
        world.now += 5 * HOUR
    assert is_suggested(world)


def test_not_in_the_middle_of_a_task(world):
    heavy_week(world).json("Port it", "--turns", 3)
    assert not is_suggested(world)


def test_not_for_a_limit_that_was_met_more_than_a_week_ago(world):
    heavy_week(world).now += 8 * DAY
    assert not is_suggested(heavy_week(world, was_cut_off=False))


def test_not_to_someone_who_would_have_saved_under_a_tenth(world):
    heavy_week(world).work(30, output=60_000, shown=False)
    world.used = dict.fromkeys(world.used, 0)
    assert not is_suggested(world)


def test_not_to_someone_who_has_said_no(world):
    world.configure("compact = false")
    assert not is_suggested(heavy_week(world))


def test_not_while_the_tool_is_off(world):
    heavy_week(world).text("off", 30)
    assert not is_suggested(world)


# The report

OWN_COST = LONG * READ + 5_000 * OUTPUT + 20_000 * WRITE


def compacted_and_then(world, turns):
    """150,000 tokens become 30,000."""
    compact(reply(world))
    world.turn(new=20_000, read=10_000)
    world.work(turns - 1, read=30_000)
    return world


def figures(world, *args):
    found = world.json("report", *args)["compactions"]
    return found["count"], found["cost"]["usd"], found["estimated_saving"]["usd"]


def said(world):
    return " ".join(world.text("report").split())


def test_the_saving_is_the_re_reads_spared_less_its_own_cost(on):
    assert figures(compacted_and_then(on, 30)) == pytest.approx((1, OWN_COST, 30 * 120_000 * READ - OWN_COST))
    assert "which saved an estimated" in said(on) and "The loss of detail is not measured." in said(on)


def test_one_that_has_not_paid_is_not_called_a_saving(on):
    assert figures(compacted_and_then(on, 2)) == pytest.approx((1, OWN_COST, 2 * 120_000 * READ - OWN_COST))
    assert "has not yet won back its own cost" in said(on) and "saved an" not in said(on)


def test_a_second_one_adds_to_what_the_first_dropped(on):
    compacted_and_then(compacted_and_then(on, 4), 10)
    spared = (5 * 120_000 + 10 * 240_000) * READ
    assert figures(on) == pytest.approx((2, 2 * OWN_COST, spared - 2 * OWN_COST))


def test_after_a_break_it_has_spared_a_rewrite(on):
    before = figures(compacted_and_then(on, 2))[2]
    on.turn(seconds=2 * HOUR, new=32_000, read=0)
    assert figures(on)[2] == pytest.approx(before + 120_000 * WRITE)


@pytest.mark.parametrize("cause", ["compacted again", "would have been"])
def test_the_saving_ends_where_the_client_would_have_compacted_anyway(on, cause):
    before = figures(compacted_and_then(on, 5))
    if cause == "compacted again":
        boundary(on, "auto")
    else:
        on.turn(read=300_000)
    on.work(10)
    assert figures(on) == pytest.approx(before)


@pytest.mark.parametrize("turns_after", [0, 1])
def test_the_cost_is_the_recorded_request_where_there_is_one(on, turns_after):
    assert compacts(reply(on))
    on.now += 10
    calls = {"sent": {"model": OPUS}, "came": {"requestId": "r", "usage": usage(0, LONG, output=9_000)}}
    record = on.transcript(agent="a").parent / "model-calls" / "calls.jsonl.record"
    record.parent.mkdir(parents=True)
    lines = []
    for part, call in calls.items():
        row = {"type": "attachment", "attachment": {"type": "model_call", "source": "compact", part: call}}
        row |= {"uuid": part, "isSidechain": True, "agentId": "model-calls", "sessionId": "s1"}
        lines.append(json.dumps(row | {"timestamp": reply_row("", on.now)["timestamp"]}, separators=",:"))
    record.write_text("\n".join(lines) + "\n")
    os.utime(record, (on.now, on.now))
    boundary(on)
    on.work(turns_after, new=20_000, read=10_000)
    cost = LONG * READ + 9_000 * OUTPUT + turns_after * 20_000 * WRITE
    assert figures(on) == pytest.approx((1, cost, turns_after * 120_000 * READ - cost))


def test_one_that_never_happened_counts_for_nothing(on):
    assert compacts(reply(on))
    on.work(3, read=LONG)
    boundary(on)  # the user's own
    on.work(3)
    assert figures(on) == (0, 0, 0)
    assert "Compacted" not in said(on)


def test_one_before_the_period_is_not_taken_for_a_later_one_of_the_users(on):
    compacted_and_then(on, 5).now += 3 * DAY
    boundary(on)
    on.work(3)
    assert figures(on)[0] == 1
    assert figures(on, "--days", 1) == (0, 0, 0)


def test_a_deleted_transcript_or_a_damaged_log_does_not_stop_the_report(on):
    compacted_and_then(on, 5).transcript().unlink()
    with (on.state / "compactions.jsonl").open("ab") as log:
        log.write(b'{"format":3,"at"\n')
    on.turn("s2")
    assert figures(on) == (0, 0, 0)
