"""Commands as people type them, and which of them need the user's yes."""

from fnmatch import fnmatchcase

import pytest

from claude_task.client.wiring.additions import ASKED_ARGUMENTS
from tests.stops.test_parking import states


@pytest.mark.parametrize("command", [[], ["status"], ["queue"], ["done"]], ids=str)
def test_help_is_a_word(world, command):
    assert world.text("help", *command) == world.text(*command, "--help")


def test_the_actions_are_words(world):
    world.plugin().measured(95).json("work", "--turns", 20)
    assert world.json("wait")["description"] == "work"
    assert world.json("approve")["override"] == "approved"
    assert world.json("done", "--session", "s1", session=None)["description"] == "work"
    world.json("more", "--turns", 20)
    assert "more" in world.text("cancel")
    assert states(world) == []


@pytest.mark.parametrize("word", ["help", "done", "cancel", "wait", "approve"])
@pytest.mark.parametrize("size", [[10], ["--turns", 3]], ids=str)
def test_such_a_word_with_a_size_describes_a_task(world, word, size):
    world.json(word, *size)
    assert states(world) == [(word, "running")]


def test_a_session_is_named_by_the_start_of_its_id(world):
    for session in ("abc", "abc-1", "abd-2"):
        world.turn(session)
        world.json(f"in {session}", "--turns", 3, session=session)
    unclear = world.run("--cancel", "--session", "ab", session=None)
    assert unclear.code == 1 and "--session abd-2" in unclear.err
    for named, session in (("abd", "abd-2"), ("abc", "abc"), ("abc-", "abc-1")):
        assert world.json("--cancel", "--session", named, session=None)["cancelled"] == f"in {session}"


@pytest.mark.parametrize(
    ("arguments", "asks"),
    [
        *((line, True) for line in ("off", "off 30", "off --here", "approve", "approve --json")),
        *((f"queue {line} 3f2a", True) for line in ("cancel", "first", "-- cancel")),
        *((line, False) for line in ("on", "queue", "queue --json", "done", "help off", "status --full")),
    ],
)
def test_what_needs_a_yes_when_claude_runs_it(world, arguments, asks):
    world.measured(95).json("work", "--turns", 20)
    answer = world.hook("PreToolUse", tool_name="Bash", tool_input={"command": f"claude-task {arguments}"})
    assert (answer.get("permissionDecision") == "ask") == asks
    assert any(fnmatchcase(arguments, rule) for rule in ASKED_ARGUMENTS) == asks
