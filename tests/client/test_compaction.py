"""Where a forecast expects the client to compact."""

import json

import pytest

from claude_task.client.transcripts.scan import PACK_SIZE
from claude_task.model.cost.conversation import TurnPricer
from tests.world import OPUS, SONNET, reply_row, usage

FULL = 967_000


@pytest.fixture
def point(world, monkeypatch):
    """The context that a very long task's compactions are priced at."""
    contexts = []
    price = TurnPricer.compaction

    def record(pricer, context):
        contexts.append(context)
        return price(pricer, context)

    def find():
        contexts.clear()
        world.estimate(2000)
        return contexts[0]

    monkeypatch.setattr(TurnPricer, "compaction", record)
    return find


def compact(world, trigger, tokens, session="s1"):
    details = {"trigger": trigger, "preTokens": tokens}
    world.write(
        {"type": "system", "subtype": "compact_boundary", "compactMetadata": details}, session=session
    )


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, 367_000),
        ({"autoCompactWindow": 200_000}, 167_000),
        ({"autoCompactWindow": 600_000}, 567_000),
        ({"autoCompactWindow": "large"}, 367_000),
        ({"autoCompactWindow": 300_000, "env": {"CLAUDE_CODE_AUTO_COMPACT_WINDOW": "200000"}}, 167_000),
        ({"autoCompactWindow": 200_000, "env": {"CLAUDE_AUTOCOMPACT_PCT_OVERRIDE": "50"}}, 90_000),
        ({"autoCompactEnabled": False}, FULL),
        ({"env": {"DISABLE_AUTO_COMPACT": "1"}}, FULL),
    ],
)
def test_the_settings_move_the_point(world, point, settings, expected):
    (world.claude / "settings.json").write_text(json.dumps(settings))
    world.turn()
    assert point() == expected


@pytest.mark.parametrize("session", ["s1", "earlier"])
@pytest.mark.parametrize(
    ("trigger", "model", "expected"),
    [("auto", OPUS, 250_000), ("manual", OPUS, 367_000), ("auto", SONNET, 367_000)],
)
def test_a_compaction_that_the_client_chose_shows_the_point(world, point, session, trigger, model, expected):
    world.turn(session, model=model)
    compact(world, trigger, 250_000, session)
    world.turn()
    assert point() == expected


@pytest.mark.parametrize("session", ["s1", "earlier"])
def test_a_context_past_the_point_disproves_it(world, point, session):
    world.turn(session, read=450_000)
    world.turn()
    assert point() == FULL


def test_it_stays_disproved_however_long_the_session_goes_on(world, point):
    world.turn(read=450_000)
    world.work(2 * PACK_SIZE, shown=False, seconds=1)
    for _ in range(2):
        world.turn()
        assert point() == FULL


def test_a_subagents_context_does_not_disprove_it(world, point):
    world.write(reply_row("inline", tokens=usage(read=450_000), isSidechain=True))
    world.turn()
    assert point() == 367_000
