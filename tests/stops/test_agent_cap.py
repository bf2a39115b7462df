"""`max_agents`, in the estimate and at the gate."""

import json

import pytest

from tests.stops.test_workflows import is_let_through, spawn

CLIENTS_CAP = "CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS"


def launched(world, count, session="s1"):
    return sum(world.launch(f"{session}-{n}", session, model="haiku") is None for n in range(count))


@pytest.mark.parametrize(("config", "most"), [("", 4), ("max_agents = 6", 6), ("max_agents = 0", 0)])
def test_it_bounds_an_estimate_and_each_sessions_launches(world, config, most):
    world.configure(config)
    assert [world.estimate(1, "--agents", n)["proceed"] for n in (most, most + 1)] == [True, False]
    assert launched(world, 8) == launched(world, 8, "s2") == most


@pytest.mark.parametrize("value", ["-1", "2.5", '"many"', "true"])
def test_it_must_be_a_whole_number(world, value):
    world.configure(f"max_agents = {value}")
    result = world.run("status")
    assert "max_agents" in result.err


def test_a_denial_names_it_and_a_yes_lets_one_more_through(world):
    launched(world, 4)
    assert "max_agents" in world.launch("fifth")
    assert world.json("--approve")["approved_launches"] == 1
    assert [world.launch(call) is None for call in ("again", "sixth")] == [True, False]


def test_an_agent_that_has_ended_makes_way(world):
    launched(world, 4)
    world.hook("SubagentStart", agent_id="a1", agent_type="general-purpose")
    world.agent("a1")
    world.hook("SubagentStop", agent_id="a1", agent_type="general-purpose")
    assert [world.launch(call) is None for call in ("fifth", "sixth")] == [True, False]


@pytest.mark.parametrize(("choice", "most"), [("Start", 6), ("Do it with 4", 4), (None, 4)])
def test_a_yes_to_more_runs_them_all_and_no_others(world, choice, most):
    world.plugin().json("work", "--turns", 2, "--agents", 6)
    asked = world.relay("called")
    assert not any(option.startswith("Wait") for option in asked["ask"]["options"])
    if choice:
        world.answer(asked, choice)
    assert launched(world, 8) == most


@pytest.mark.parametrize("where", ["shell", "settings"])
def test_a_cap_that_the_user_gave_the_client_stands_instead(world, monkeypatch, where):
    if where == "shell":
        monkeypatch.setenv(CLIENTS_CAP, "10")
    else:
        (world.claude / "settings.json").write_text(json.dumps({"env": {CLIENTS_CAP: "10"}}))
    assert launched(world, 8) == 8


def test_a_workflow_is_not_held_to_it_and_does_not_use_it_up(world):
    world.configure("max_agents = 1")
    world.plugin()
    assert all(is_let_through(spawn(world, index)) for index in range(3))
    assert world.launch("flow", tool="Workflow") is None
    assert launched(world, 2) == 1
    assert world.launch("another flow", tool="Workflow") is None
