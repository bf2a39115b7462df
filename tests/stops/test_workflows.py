"""The gate for a workflow's agents and for resumed ones, with the events as the plugin relays them."""

import json
import os
from functools import partial

import pytest

from tests.world import HAIKU, HOUR, OPUS, SONNET, reply_row, usage

RUN = "wf_1"
GO_ON, WAIT, STOP = range(3)


def relay(world, step, event, **fields):
    return world.relay(step, event=event, **fields)


def agent_event(index, call="toolu_1"):
    event = {"tool_use_id": call, "subagentType": "workflow-subagent", "parentModel": OPUS}
    return event | {"workflow": {"runId": RUN, "agentIndex": index}}


def spawn(world, index, **fields):
    return relay(world, "spawn", agent_event(index), **fields)


def choose(world, index, reply, option):
    return spawn(world, index, ticket=reply["ticket"], answer={"text": reply["ask"]["options"][option]})


def is_let_through(reply):
    return reply == {}


def finish_agent(world, index, output=700, stop="end_turn"):
    """One response, which by default takes 0.15 points."""
    world.now += 15
    folder = world.transcript().with_suffix("") / "subagents" / "workflows" / RUN
    folder.mkdir(parents=True, exist_ok=True)
    row = reply_row(f"msg_agent_{index}", world.now - 1, OPUS, usage(output=output), stop=stop)
    path = folder / f"agent-a{index}.jsonl"
    path.write_text(json.dumps(row, separators=(",", ":")) + "\n")
    os.utime(path, (world.now, world.now))
    world.hook("SubagentStop", agent_id=f"a{index}", agent_type="workflow-subagent")


def meter_at(world, used):
    world.used["five_hour"] = used
    world.turn(last=True)


def reserved(world):
    return world.estimate(session="s2")["windows"]["five_hour"]["others"]


@pytest.fixture
def busy(world):
    """At 86%."""
    world.points_per_turn = 0.15
    world.work(10, output=12_000)
    return world.plugin().measured(86)


def sit_out(world, index, reply):
    return world.sit_out(reply, partial(spawn, world, index))


def test_an_agent_that_fits_starts_and_is_reserved(busy):
    busy.now += 5 * HOUR
    busy.work(3)
    assert is_let_through(spawn(busy, 1))
    assert reserved(busy) > 0


def test_agents_queue_behind_one_question_and_go_on_together(busy):
    question = spawn(busy, 1)
    assert "5h 86% →" in question["ask"]["question"]
    queued = spawn(busy, 2)
    assert queued["queue"] == question["queue"]
    assert is_let_through(choose(busy, 1, question, GO_ON))
    assert is_let_through(spawn(busy, 2, ticket=queued["ticket"]))
    assert busy.now < busy.resets["five_hour"]


def test_go_on_lasts_until_the_verdict_worsens(busy):
    finish_agent(busy, 1, output=14_000)
    assert is_let_through(choose(busy, 2, spawn(busy, 2), GO_ON))
    meter_at(busy, 90)
    assert is_let_through(spawn(busy, 3))
    meter_at(busy, 99.7)
    assert "ask" in spawn(busy, 4)


def test_a_wait_is_shown_and_ends_at_the_reset(busy):
    held = choose(busy, 1, spawn(busy, 1), WAIT)
    assert "goes on by itself at 12:00" in held["pause"]["text"]
    assert "! claude-task --cancel" in held["pause"]["text"]
    assert "workflow until 12:00" in busy.statusline(busy.reading())
    assert "ask" not in spawn(busy, 2)
    assert is_let_through(sit_out(busy, 1, held))
    assert 0 <= busy.now - busy.resets["five_hour"] < 60


def test_a_wait_for_two_limits_lasts_until_the_later_reset(busy):
    busy.used["seven_day"] = 90
    meter_at(busy, 90)
    held = choose(busy, 1, spawn(busy, 1), WAIT)
    busy.now = busy.resets["seven_day"] - HOUR
    assert is_let_through(sit_out(busy, 1, held))
    assert 0 <= busy.now - busy.resets["seven_day"] < 60


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        ({"text": "Stop, and keep what is finished"}, "Keep the finished results"),
        ({"withdrawn": False, "ms": 4000}, "Keep the finished results"),
        ({"text": "use haiku"}, "the user wrote: use haiku"),
    ],
)
def test_a_stop_refuses_every_later_agent(busy, answer, told):
    assert told in spawn(busy, 1, ticket=spawn(busy, 1)["ticket"], answer=answer)["refusal"]
    assert "Keep the finished results" in spawn(busy, 2)["refusal"]
    assert not any(b"use haiku" in data for data in busy.files().values())
    assert reserved(busy) == 0


def test_a_stopped_run_that_is_resumed_is_judged_afresh(busy):
    choose(busy, 1, spawn(busy, 1), STOP)
    assert "ask" in relay(busy, "spawn", agent_event(1, call="toolu_2"))


def test_an_unanswered_question_is_withdrawn_at_the_reset(busy):
    question = spawn(busy, 1)
    assert 0 <= question["ask"]["until"] - busy.resets["five_hour"] < 60
    busy.now = question["ask"]["until"]
    assert is_let_through(spawn(busy, 1, ticket=question["ticket"], answer={"withdrawn": True, "ms": 9e6}))


def test_a_yes_covers_what_its_question_showed_and_not_what_a_later_agent_saw(busy):
    finish_agent(busy, 1, output=14_000)
    question = spawn(busy, 2)
    meter_at(busy, 99.7)
    spawn(busy, 3)
    assert "ask" in choose(busy, 2, question, GO_ON)


def test_approve_lets_a_held_workflow_go_on(busy):
    held = choose(busy, 1, spawn(busy, 1), WAIT)
    dialog = busy.hook("PreToolUse", tool_name="Bash", tool_input={"command": "claude-task --approve"})
    assert "waiting workflow" in dialog["permissionDecisionReason"]
    busy.text("--approve")
    assert is_let_through(spawn(busy, 1, ticket=held["ticket"]))


def test_cancel_stops_a_held_workflow(busy):
    held = choose(busy, 1, spawn(busy, 1), WAIT)
    assert "Stopped the waiting workflow" in busy.text("--cancel")
    assert "stopped this workflow" in sit_out(busy, 1, held)["refusal"]
    assert busy.now < busy.resets["five_hour"] - HOUR


def test_cancel_leaves_another_sessions_workflow_held(busy):
    held = choose(busy, 1, spawn(busy, 1), WAIT)
    busy.json("other work", "--turns", 1, session="s2")
    assert "workflow" not in busy.text("--cancel", session="s2")
    assert is_let_through(sit_out(busy, 1, held))
    assert busy.now >= busy.resets["five_hour"]


def test_the_end_of_the_session_stops_a_held_workflow(busy):
    held = choose(busy, 1, spawn(busy, 1), WAIT)
    busy.hook("SessionEnd")
    assert "workflow until" not in busy.statusline(busy.reading())
    assert "stopped this workflow" in sit_out(busy, 1, held)["refusal"]
    assert busy.now < busy.resets["five_hour"] - HOUR


def test_a_workflow_that_the_user_stops_leaves_no_hold(busy):
    choose(busy, 1, spawn(busy, 1), WAIT)
    assert "workflow until" in busy.statusline(busy.reading())
    relay(busy, "abandoned", agent_event(1))
    assert "workflow until" not in busy.statusline(busy.reading())
    assert "ask" in spawn(busy, 1)


def test_a_stale_reading_never_holds(busy):
    meter_at(busy, 99)
    busy.now += 301
    assert is_let_through(spawn(busy, 1))


def test_in_dont_ask_a_confirm_goes_on_and_a_refusal_waits(busy):
    busy.hook("UserPromptSubmit", prompt="go", permission_mode="dontAsk")
    finish_agent(busy, 1, output=14_000)
    assert is_let_through(spawn(busy, 2))
    meter_at(busy, 99.7)
    held = spawn(busy, 3)
    assert "ask" not in held and "goes on by itself" in held["pause"]["text"]


def test_a_dialog_that_cannot_show_is_not_a_no(busy):
    finish_agent(busy, 1, output=14_000)
    assert is_let_through(
        spawn(busy, 2, ticket=spawn(busy, 2)["ticket"], answer={"withdrawn": False, "ms": 2})
    )


def test_under_dash_p_only_a_short_wait_is_taken(busy, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "0")
    busy.plugin(is_interactive=False).prompt()
    finish_agent(busy, 1, output=14_000)
    assert is_let_through(spawn(busy, 2))
    meter_at(busy, 99.7)
    assert "stopped this workflow" in spawn(busy, 3)["refusal"]
    busy.stop()
    busy.now = busy.resets["five_hour"] - 400
    meter_at(busy, 99.7)
    held = spawn(busy, 3)
    assert "pause" in held
    assert is_let_through(sit_out(busy, 3, held))


def test_the_finished_agents_of_the_run_price_the_next(busy):
    finish_agent(busy, 1, output=14_000)
    finish_agent(busy, 2, output=28_000, stop="tool_use")  # as one with a schema ends
    question = spawn(busy, 3)
    assert "2 finished" in question["ask"]["question"]
    choose(busy, 3, question, GO_ON)
    mean = busy.points_for(OPUS, usage(output=21_000))
    assert reserved(busy) == pytest.approx(mean, rel=0.25)


def test_a_workflow_agents_reservation_moves_to_the_resolved_model(busy):
    choose(busy, 1, spawn(busy, 1), GO_ON)
    on_opus = reserved(busy)
    relay(busy, "spawned", agent_event(1), result={"agentId": "a1", "model": HAIKU})
    assert 0 < reserved(busy) < on_opus / 5
    busy.hook("SubagentStop", agent_id="a1", agent_type="workflow-subagent")
    assert reserved(busy) == 0


def test_an_agent_that_did_not_start_reserves_nothing(busy):
    choose(busy, 1, spawn(busy, 1), GO_ON)
    relay(busy, "spawned", agent_event(1), result={"deny": "another plugin said no"})
    assert reserved(busy) == 0


def test_an_agent_calls_reservation_moves_to_the_resolved_model(busy):
    assert busy.launch("t1", model="haiku") is None
    on_haiku = reserved(busy)
    response = {"status": "async_launched", "agentId": "a1", "resolvedModel": SONNET}
    busy.hook("PostToolUse", tool_name="Agent", tool_use_id="t1", tool_response=response)
    assert reserved(busy) > 5 * on_haiku > 0


def test_a_resumed_agent_is_denied_like_a_new_one_and_passes_after_a_yes(busy):
    event = {"tool_use_id": "t9", "subagentType": "general-purpose", "parentModel": OPUS}
    event["resume"] = {"agentId": "a1"}
    meter_at(busy, 99)
    assert "denied this launch" in relay(busy, "spawn", event)["refusal"]
    busy.text("--approve")
    assert is_let_through(relay(busy, "spawn", event))
