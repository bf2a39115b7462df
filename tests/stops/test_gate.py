import re

import pytest

from tests.world import DAY, HAIKU, HOUR


@pytest.fixture
def busy(world):
    """At 80%, with room for a few agents."""
    world.points_per_turn = 0.15
    world.work(10, output=12_000)
    return world.measured(80)


def fill(world, session="s1", status="async_launched"):
    """Launch until the gate denies. Returns how many passed."""
    for n in range(20):
        if world.launch(f"{session}t{n}", session):
            return n
        response = {"status": status, "agentId": f"a{n}"}
        world.hook("SubagentStart", session, agent_id=f"a{n}", agent_type="general-purpose")
        world.hook(
            "PostToolUse", session, tool_name="Agent", tool_use_id=f"{session}t{n}", tool_response=response
        )
    raise AssertionError("twenty launches got through")


def test_teammates_keep_their_reservations_past_the_leads_turn(busy):
    passed = fill(busy, status="teammate_spawned")
    assert 1 <= passed < 8
    busy.hook("Stop", background_tasks=[{"id": f"a{n}", "type": "teammate"} for n in range(passed)])
    assert busy.launch("again")
    busy.hook("Stop", background_tasks=[])
    assert busy.launch("again") is None


def test_a_denial_says_why_and_what_fits(busy):
    assert 1 <= fill(busy) < 8
    reason = busy.launch("again")
    assert "takes 5h from 80% to 10" in reason
    assert busy.launch("cheaper", model=re.search(r'model "(\w+)"', reason)[1]) is None


@pytest.mark.parametrize(
    ("event", "fields"),
    [
        ("SubagentStop", {"agent_id": "a0", "agent_type": "general-purpose"}),
        ("StopFailure", {"agent_id": "a0", "error": "unknown"}),
        ("PostToolUse", {"tool_name": "TaskStop", "tool_input": {"task_id": "a0"}}),
        (
            "PostToolUse",
            {"tool_name": "Agent", "tool_use_id": "s1t0", "tool_response": {"status": "completed"}},
        ),
        ("PostToolUseFailure", {"tool_name": "Agent", "tool_use_id": "s1t0"}),
        ("Stop", {"background_tasks": [{"id": f"a{n}", "type": "subagent"} for n in range(1, 20)]}),
    ],
)
def test_a_reservation_ends_with_its_agent(busy, event, fields):
    fill(busy)
    busy.hook("SubagentStop", agent_id="compaction", agent_type="")
    assert busy.launch("x")
    busy.hook(event, **fields)
    assert busy.launch("y") is None
    assert busy.launch("z")


def test_reservations_hold_across_sessions_until_they_end_or_fall_quiet(busy):
    fill(busy)
    fill(busy, "s2")
    assert busy.launch("x", "s2")
    busy.hook("SessionEnd", "s1")
    assert busy.launch("y", "s2") is None
    busy.now += 601
    assert busy.estimate(session="s3")["windows"]["five_hour"]["others"] == 0


def test_a_declared_agent_is_not_counted_twice(busy):
    busy.json("work", "--turns", 2, "--agent", "general-purpose:sonnet")
    busy.json("--approve")
    before = busy.estimate(session="s2")["windows"]["five_hour"]["others"]
    assert busy.launch("declared", model="sonnet") is None
    assert busy.estimate(session="s2")["windows"]["five_hour"]["others"] == before
    assert busy.launch("extra", model="sonnet") is None
    assert busy.estimate(session="s2")["windows"]["five_hour"]["others"] > before


def test_declaring_agents_does_not_get_a_refused_task_past_the_gate(busy):
    assert busy.json("work", "--turns", 5, "--agents", 20)["verdict"] == "refuse"
    assert fill(busy) < 8


def test_a_denied_launch_passes_once_after_approval(busy):
    fill(busy)
    assert "Approved 1 agent" in busy.text("--approve")
    assert busy.launch("approved") is None
    assert busy.launch("one more")


def test_only_a_fresh_reading_denies(busy):
    fill(busy)
    busy.now += 301
    assert busy.launch("x") is None


def test_a_workflow_counts_as_four_agents_until_the_usual_size_is_known(busy):
    def share():
        assert busy.launch("w", tool="Workflow") is None
        whole = busy.estimate(session="s2")["windows"]["five_hour"]["others"]
        busy.stop()
        busy.launch("a")
        one = busy.estimate(session="s2")["windows"]["five_hour"]["others"]
        busy.stop()
        return whole / one

    busy.used["five_hour"] = 10
    busy.turn()
    assert share() == pytest.approx(4)
    busy.json("work", "--turns", 3)
    for name in ("w1", "w2"):
        busy.work(2, agent=name, model=HAIKU)
        folder = busy.transcript(agent=name).parent / "workflows" / "wf_1"
        folder.mkdir(parents=True, exist_ok=True)
        busy.transcript(agent=name).rename(folder / f"agent-{name}.jsonl")
    busy.json("--done")
    assert share() == pytest.approx(2)


def reserved(world, seen_from="onlooker"):
    """The points of the 5-hour window that running work still expects to spend."""
    return world.estimate(session=seen_from)["windows"]["five_hour"]["others"]


def start_agent(world, name):
    assert world.launch(f"call-{name}") is None
    world.hook("SubagentStart", agent_id=name, agent_type="general-purpose")


def test_a_call_that_is_delivered_twice_is_reserved_once(busy):
    busy.used["five_hour"] = 10
    busy.turn()
    assert busy.launch("call") is None
    once = reserved(busy)
    assert busy.launch("call") is None
    assert reserved(busy) == pytest.approx(once)
    assert busy.launch("another call") is None
    assert reserved(busy) == pytest.approx(2 * once)


def test_a_reservation_shrinks_by_what_its_agent_has_spent(busy):
    start_agent(busy, "a1")
    whole, used = reserved(busy), busy.used["five_hour"]
    busy.work(4, agent="a1", shown=False)
    assert whole - reserved(busy) == pytest.approx(busy.used["five_hour"] - used, rel=0.25)
    busy.turn(agent="a1", output=1_000_000, shown=False)
    assert reserved(busy) == 0


def test_a_reservation_lasts_while_its_agent_keeps_working(busy):
    start_agent(busy, "a1")
    busy.work(3, agent="a1", seconds=300, shown=False)
    assert reserved(busy) > 0


def test_an_estimate_counts_the_running_agents_of_its_own_session(busy):
    start_agent(busy, "a1")
    assert reserved(busy, seen_from="s1") == reserved(busy) > 0


def test_a_stop_frees_only_its_own_sessions_reservations(busy):
    start_agent(busy, "a1")
    before = reserved(busy)
    busy.stop(session="s2")
    assert reserved(busy) == before > 0


@pytest.fixture
def denied(world):
    """So nearly full that no agent fits, and one has just been denied."""
    world.measured(97)
    assert world.launch("denied")
    return world


def test_a_pass_is_for_the_session_that_was_approved(denied):
    denied.turn("s2")
    denied.json("--approve")
    assert denied.launch("other", "s2")
    assert denied.launch("own") is None


def test_a_pass_is_for_the_type_of_agent_that_was_denied(denied):
    denied.json("--approve")
    assert denied.launch("other", subagent_type="Plan")
    assert denied.launch("same") is None


def test_an_unused_pass_lapses(denied):
    denied.json("--approve")
    denied.turn(seconds=HOUR)
    assert denied.launch("late")


def test_an_approval_leaves_the_denials_of_other_sessions_waiting(denied):
    denied.turn("s2")
    assert denied.launch("other", "s2")
    assert denied.json("--approve")["approved_launches"] == 1
    assert denied.json("--approve", session="s2")["approved_launches"] == 1


def test_a_denial_can_be_approved_only_once(denied):
    denied.json("--approve")
    assert "Nothing is waiting" in denied.run("--approve").err


def test_an_old_denial_can_no_longer_be_approved(denied):
    denied.now += 2 * DAY
    assert "Nothing is waiting" in denied.run("--approve").err


def test_approving_a_new_task_does_not_approve_an_earlier_denial(denied):
    denied.json("something else", "--turns", 2)
    assert denied.json("--approve")["approved_launches"] == 0


def test_a_yes_to_a_confirm_does_not_open_the_gate(world):
    world.points_per_turn = 0.5
    world.measured(86)
    world.json("work", "--turns", 1)
    assert world.json("--approve")["verdict"] == "confirm"
    assert fill(world) < 8


def reserved_by_s1(world):
    return world.estimate(session="s2")["windows"]["five_hour"]["others"]


@pytest.mark.parametrize("results_first", [False, True])
def test_agents_that_start_out_of_order_keep_their_own_reservations(world, results_first):
    world.measured()
    world.launch("small", model="haiku")
    small = reserved_by_s1(world)
    world.launch("large", model="opus")
    starts = [("SubagentStart", {"agent_id": name, "agent_type": "general-purpose"}) for name in ("L", "S")]
    response = {"status": "async_launched", "agentId": "L"}
    result = ("PostToolUse", {"tool_name": "Agent", "tool_use_id": "large", "tool_response": response})
    for event, fields in [result, *starts] if results_first else [*starts, result]:
        world.hook(event, **fields)
    world.hook("SubagentStop", agent_id="L")
    assert reserved_by_s1(world) == pytest.approx(small)
    world.hook("SubagentStop", agent_id="S")
    assert reserved_by_s1(world) == 0


def test_a_workflows_reservation_shrinks_as_its_agents_spend(world):
    world.points_per_turn = 0.15
    world.work(10, output=12_000)
    world.launch("w", tool="Workflow")
    response = {"status": "async_launched", "taskId": "run"}
    world.hook("PostToolUse", tool_name="Workflow", tool_use_id="w", tool_response=response)
    before = reserved_by_s1(world)
    world.work(10, agent="w1")
    (folder := world.transcript(agent="w1").parent / "workflows" / "wf_1").mkdir(parents=True)
    world.transcript(agent="w1").rename(folder / "agent-w1.jsonl")
    assert reserved_by_s1(world) == pytest.approx(before - 1.5, abs=0.3)
