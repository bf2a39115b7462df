import json

import pytest

from tests.world import FABLE, OPUS

REVIEWER = "---\nname: reviewer\ndescription: Use when: anything changed\nmodel: haiku\n---\nReview.\n"


def model_of(world, spec):
    return world.estimate(5, "--agent", spec)["agents"][0]["model"]


@pytest.mark.parametrize(
    ("parent", "variables", "spec", "model"),
    [
        (OPUS, {}, "general-purpose", OPUS),
        (OPUS, {}, "reviewer", "haiku"),
        (OPUS, {}, "reviewer:sonnet", "sonnet"),
        (OPUS, {}, "plugin:helper", OPUS),
        (OPUS, {}, "plugin:helper:haiku", "haiku"),
        (OPUS, {}, "fork:haiku", OPUS),
        ("claude-opus-4-8", {}, "Plan:opus", "claude-opus-4-8"),
        (FABLE, {}, "Explore", "opus"),
        (FABLE, {}, "Explore:fable", FABLE),
        (FABLE, {}, "Plan", FABLE),
        (OPUS, {"MODEL": "sonnet"}, "general-purpose", "sonnet"),
        (OPUS, {"MODEL": "sonnet"}, "Explore", OPUS),
        (OPUS, {"MODEL": "sonnet"}, "reviewer", "haiku"),
        (OPUS, {"MODEL": "sonnet"}, "heir", OPUS),
        (OPUS, {"MODEL": "sonnet", "MODEL_FORCE": "1"}, "reviewer:fable", "sonnet"),
        (OPUS, {"MODEL": "sonnet", "MODEL_FORCE": "yes"}, "reviewer", "sonnet"),
        (OPUS, {"MODEL": "sonnet", "MODEL_FORCE": "0"}, "reviewer", "haiku"),
        (OPUS, {"MODEL_FORCE": "1"}, "reviewer:fable", OPUS),
        (FABLE, {"MODEL_FORCE": "on"}, "Explore", "opus"),
    ],
)
def test_the_order_in_which_the_client_picks_a_model(world, parent, variables, spec, model):
    env = {f"CLAUDE_CODE_SUBAGENT_{name}": value for name, value in variables.items()}
    (world.claude / "settings.json").write_text(json.dumps({"env": env}))
    world.define("any-file-name", REVIEWER)
    world.define("heir", "---\nname: heir\ndescription: x\nmodel: inherit\n---\n")
    world.turn(model=parent)
    assert model_of(world, spec) == model


def test_a_projects_definition_comes_before_the_users(world):
    world.define("reviewer", REVIEWER)
    world.define("reviewer", REVIEWER.replace("haiku", "fable"), world.project / ".claude")
    assert model_of(world, "reviewer") == "fable"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + REVIEWER.replace("\n", "\r\n"),
        REVIEWER.replace("haiku", '"Haiku"  # cheap'),
        REVIEWER.replace("model: ", "model:\t").replace("---\n", "--- \n"),
        REVIEWER.replace("Review.\n", "").rstrip(),
        REVIEWER.replace("model: ", "model:\n  "),
        REVIEWER.replace("model: ", "tools:\n\t- Read\nmodel: "),
        REVIEWER.replace("model: ", "model: fable\nmodel: "),
    ],
)
def test_definitions_as_editors_save_them(world, text):
    world.define("reviewer", text)
    assert model_of(world, "reviewer") == "haiku"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (REVIEWER.encode("utf-16"), "not UTF-8"),
        ("Review.", "--- block"),
        (REVIEWER.replace(": haiku", ":haiku"), "name: value"),
        (REVIEWER.replace("changed\n", "changed\n<example>\nuser: go\n</example>\n"), "name: value"),
        (REVIEWER.replace("changed\n", "changed\n  more: text\n"), "name: value"),
        (REVIEWER.replace("description", "summary"), "`description:`"),
        (REVIEWER.replace("name: reviewer\n", ""), "`name:`"),
    ],
)
def test_an_unreadable_definition_is_named(world, text, cause):
    world.define("reviewer", text)
    said = world.text("work", "--turns", 5, "--agent", "reviewer")
    assert "reviewer.md" in said
    assert cause in said
    assert cause in world.run("doctor").out
    assert "haiku" not in model_of(world, "reviewer")
