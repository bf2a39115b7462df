"""Stops where two things meet: a second answer, a second session, a second limit, or a failing disk."""

import errno
import json
import os
import shutil
from functools import partial

import pytest
from filelock import FileLock

from claude_task.client.environment import JOB_VARIABLE
from claude_task.model.job import Job
from claude_task.store import jobs
from claude_task.store.home import home_in
from tests.conftest import SAMPLES
from tests.stops.test_checkpoint import answer, at_the_budget, at_the_reserve, rejected
from tests.stops.test_consent import size_for
from tests.stops.test_parking import park, states
from tests.stops.test_workflows import STOP, WAIT, agent_event, choose, finish_agent, reserved, spawn
from tests.world import FABLE, HOUR, OPUS, START

RESET = START + 4 * HOUR
ESC = {"ms": 5_000}


def bell(world):
    path = world.state / "bell"
    return path.exists() and path.read_bytes()


def go_on(world, session):
    asked = world.request(session)
    return world.request(session, ticket=asked["ticket"], answer={"text": asked["ask"]["options"][0]})


# At a reserve or a budget


def test_however_many_sessions_have_paused_all_go_on_within_half_a_minute(world):
    at_the_reserve(world)
    for session in map(str, range(10)):
        world.plugin(session).turn(session, new=0, read=0, output=1)
        assert RESET < world.request(session)["ask"]["until"] < RESET + 30


def test_a_later_question_has_the_latest_figures(world):
    at_the_reserve(world).request(agent="a")
    world.work(6)
    assert "91%" in world.request(agent="b")["ask"]["options"][0]


def test_a_late_yes_to_an_old_question_takes_nothing_from_a_newer_yes(world):
    old = at_the_reserve(world).request()
    world.plugin("s2").work(6, session="s2")
    assert go_on(world, "s2") == {}
    assert answer(world, old, "Go on") == {} == world.request("s2")


def test_a_yes_from_another_session_ends_a_wait_that_has_not_looked_since(world):
    answer(world, at_the_reserve(world).request(), "Wait")
    world.plugin("s2").turn("s2")
    go_on(world, "s2")
    world.work(6)
    assert "ask" in world.request()


def test_a_wait_for_one_reserve_is_no_answer_about_a_second(world):
    world.configure("[five_hour]\nreserve = 20\n[seven_day]\nreserve = 20")
    paused = answer(world, world.plugin().measured(80).request(), "Wait")
    world.used["seven_day"] = 85
    world.turn()
    assert "ask" in world.request(ticket=paused["ticket"])


def test_a_wait_is_no_answer_about_a_reserve_that_has_been_moved(world):
    paused = answer(world, at_the_reserve(world).request(), "Wait")
    world.configure("[five_hour]\nreserve = 30")
    assert "ask" in world.request(ticket=paused["ticket"])


def test_an_answer_ends_with_its_pause(world):
    paused = answer(world, at_the_budget(world).request(), "Wait")
    world.configure("[budget]\nday = 5")
    assert world.request(ticket=paused["ticket"]) == {}
    world.configure("[budget]\nday = 0.2")
    assert "ask" in world.request()


def test_in_dont_ask_a_reserve_is_waited_out(world):
    at_the_reserve(world, 79).hook("UserPromptSubmit", prompt="go", permission_mode="dontAsk")
    world.turn()
    assert "pause" in world.request()


def test_a_stop_hook_does_not_send_claude_back_to_a_turn_that_ended_unasked(world):
    asked = at_the_budget(world).request()
    assert "refusal" in world.request(ticket=asked["ticket"], answer={"ms": 2})
    world.hook("Stop", stop_hook_active=True)
    assert world.answered["continue"] is False


def test_under_dash_p_a_turn_that_has_parked_its_task_is_not_promised_a_start(world, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "0")
    at_the_reserve(world).plugin(is_interactive=False).now = RESET - 300
    world.turn()
    world.relay("prompt", is_interactive=False)
    world.prompt()
    world.json("Large", "--turns", 20)
    world.json("--wait")
    assert "80%" in world.request(is_interactive=False)["refusal"]


def test_a_reserve_holds_while_another_process_keeps_the_lock(world, monkeypatch):
    at_the_reserve(world)
    monkeypatch.setattr("claude_task.store.records.LOCK_SECONDS", 0)
    with FileLock(world.state / "lock"):
        assert "refusal" in world.request()


# Approval


def test_a_yes_to_a_refusal_spares_no_later_task_its_question(world):
    world.measured(60)
    turns = size_for(world, "confirm")
    world.json("Huge", "--turns", size_for(world, "refuse"))
    assert world.json("--approve")["proceed"]
    world.json("--cancel")
    assert not world.estimate(turns)["proceed"]


def test_a_second_yes_does_not_undo_the_first(world):
    world.measured(95).json("work", "--turns", 20)
    assert [world.json("--approve")["proceed"] for _ in range(2)] == [True, True]


def test_a_halt_from_before_the_reset_does_not_take_a_tasks_yes(world):
    world.configure("[five_hour]\nreserve = 20")
    world.measured(80).hook("PostToolBatch")
    assert world.answered["continue"] is False
    world.now = RESET + 30
    world.work(2)
    assert not world.json("Huge", "--turns", 200)["proceed"]
    world.json("--approve")
    assert states(world) == [("Huge", "running")]


def test_a_yes_that_no_longer_covers_a_parked_task_leaves_it_parked(world):
    park(world.measured(95)).burn(10)
    world.turn()
    assert not world.json("--approve")["proceed"]
    assert states(world) == [("Large", "parked")]


def test_a_task_that_is_refused_on_waking_needs_one_yes_to_start(world):
    park(world.measured(30), turns=10)
    world.used["seven_day"] = 99.5
    world.turn("s2")
    world.wake()
    assert states(world) == [("Large", "refused")]
    assert world.json("--approve")["proceed"]


# Parked tasks


def overdue(world):
    world.now = RESET + 2 * HOUR
    return world.relay("idle")


def test_parking_rings_the_bell(world):
    before = bell(world.measured(95))
    assert bell(park(world)) != before


def test_a_no_to_one_overdue_task_leaves_the_next(world):
    park(park(world.measured(95), description="First"), description="Second")
    assert "Second" in world.answer(overdue(world), "Don't", "idle")["ask"]["question"]
    assert states(world) == [("Second", "parked")]


def test_a_question_that_cannot_show_is_not_tried_again_at_once(world):
    asked = overdue(park(world.measured(95)))
    reply = world.relay("idle", ticket=asked["ticket"], answer={"ms": 2})
    assert not reply.keys() & {"ask", "submit"}
    assert states(world) == [("Large", "parked")]


def test_work_after_esc_is_no_yes_to_an_overdue_task(world):
    asked = overdue(park(world.measured(95)))
    world.relay("idle", ticket=asked["ticket"], answer=ESC)
    world.now += HOUR / 2
    world.work(1)
    assert "ask" in world.wake()


def test_a_prompt_that_no_hook_saw_is_not_sent_twice(world):
    park(world.measured(95)).now = RESET + 30
    assert "submit" in world.relay("idle")
    world.work(2)
    assert "submit" not in world.wake()


def test_a_task_does_not_queue_behind_one_that_waits_for_the_week(world):
    park(world.measured(30, 80), turns=200).turn("s2")
    park(world, turns=1, session="s2")
    until = world.json("--wait", session="s2")["parked_until"]
    assert until < world.json("--wait")["parked_until"]
    world.now = until + 3
    assert "submit" in world.relay("idle", "s2")


def test_a_conversation_that_continues_in_itself_keeps_its_task(world):
    park(world.measured(95)).write({"type": "continued-in", "continuedInSessionId": "s1"})
    assert "submit" in world.wake()


def test_an_upgrade_under_an_open_session_does_not_strand_its_task(world):
    park(world.measured(95)).now = RESET + 30
    assert "submit" in world.relay("idle", wiring=None)


# Rejections


@pytest.fixture
def full(world):
    world.plugin().measured(100)
    return world


def test_a_failure_in_the_next_window_is_not_the_last_windows(full):
    paused = rejected(full)
    full.now = RESET + 30
    resent = rejected(full, ticket=paused["ticket"])["resend"]
    full.burn(1)
    assert rejected(full, resent=resent) == {}


# Workflows


@pytest.fixture
def busy(world):
    """At 86%."""
    world.points_per_turn = 0.15
    world.work(10, output=12_000)
    return world.plugin().measured(86)


def test_cancel_rings_the_bell_for_a_held_workflow(busy):
    choose(busy, 1, spawn(busy, 1), WAIT)
    before = bell(busy)
    busy.text("--cancel")
    assert bell(busy) != before


def test_a_workflow_is_no_longer_held_after_the_reset(busy):
    choose(busy, 1, spawn(busy, 1), WAIT)
    busy.now = RESET + 30
    assert busy.run("--cancel").code == 1


def test_a_yes_goes_to_the_task_that_asks_and_not_to_a_held_workflow(busy):
    held = choose(busy, 1, spawn(busy, 1), WAIT)
    assert not busy.json("Huge", "--turns", 200)["proceed"]
    busy.json("--approve")
    assert states(busy) == [("Huge", "running")]
    assert "pause" in spawn(busy, 1, ticket=held["ticket"])


def test_a_stop_outlasts_an_agent_that_is_abandoned_at_the_gate(busy):
    choose(busy, 1, spawn(busy, 1), STOP)
    busy.relay("abandoned", event=agent_event(2))
    assert "refusal" in spawn(busy, 3)


def test_another_workflows_cheap_agents_do_not_price_this_one(busy):
    finish_agent(busy, 1)
    other = agent_event(1, call="toolu_2") | {"workflow": {"runId": "wf_2", "agentIndex": 1}}
    assert busy.answer(busy.relay("spawn", event=other), "Go on", "spawn", event=other) == {}
    assert reserved(busy) > 3 * busy.points_per_turn


def test_on_a_full_disk_a_workflow_is_not_asked_about_for_ever(busy, monkeypatch):
    def no_space(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "replace", no_space)
    assert spawn(busy, 1) == {}


# Jobs


@pytest.fixture
def job_begun(world, monkeypatch):
    """It may wait for 90 seconds. The test stands in for its runner."""
    world.measured(10).plugin("j1")
    home = home_in(str(world.state), str(world.claude))
    job = Job("1", "nightly", None, 2, None, reserve=0, longest_wait=90)
    with jobs.queued(home, job):
        jobs.mark_started(home, job.id)
        monkeypatch.setenv(JOB_VARIABLE, job.id)
        yield world


@pytest.fixture
def in_a_job(job_begun):
    """At the limit."""
    job_begun.used["five_hour"] = 99
    job_begun.turn("j1")
    return job_begun


def test_a_job_waits_no_longer_than_it_may_and_then_none_of_its_agents_waits_again(in_a_job):
    began = in_a_job.now
    request = partial(in_a_job.request, "j1")
    assert "refusal" in in_a_job.sit_out(request(), request)
    assert in_a_job.now - began == pytest.approx(90, abs=0.1)
    assert "refusal" in request("a")


def test_a_jobs_main_agent_waits_after_a_rejection_even_at_a_terminal(in_a_job):
    assert "pause" in in_a_job.request("j1", step="rejected")


def test_a_job_is_not_told_of_an_overrun(job_begun):
    job_begun.used["five_hour"] = 72
    job_begun.turn("j1")
    job_begun.prompt(session="j1")
    for _ in range(12):
        job_begun.turn("j1")
        assert job_begun.hook("PostToolBatch", "j1") == {}


@pytest.mark.parametrize(("model", "is_held"), [(OPUS, False), (FABLE, True)])
def test_a_job_keeps_room_for_the_model_that_the_request_names(job_begun, model, is_held):
    job_begun.stop()  # which saves the rates for the checkpoint
    job_begun.used["five_hour"] = 93
    job_begun.turn("j1")
    reply = job_begun.relay("request", "j1", model=model, usage=job_begun.usage("j1"))
    assert bool(reply.keys() & {"pause", "refusal"}) == is_held


# State in format 2


def test_a_refusal_and_a_stopped_workflow_outlast_an_upgrade(world):
    shutil.copytree(SAMPLES / "state-v2", world.root, dirs_exist_ok=True)
    path = world.state / "board.json"
    board = json.loads(path.read_bytes())
    del board["crc"]
    board["tasks"]["asking"]["shown"]["verdict"] = "refuse"
    board["workflows"]["wf_1"]["is_stopped"] = True
    path.write_text(json.dumps(board))
    world.now = START + 2_490  # when the sample was saved
    assert ("Port the importer", "refused") in states(world)
    assert "refusal" in world.relay("spawn", "workflow", event=agent_event(2, call="toolu_wf"))
