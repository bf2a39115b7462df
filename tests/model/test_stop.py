"""Stops, grants and phases, by tables."""

from typing import get_args

import pytest

from claude_task.model.step import next_step
from claude_task.model.stop import Cause, Stop, covers, ends_at, grants_for, reach_of
from claude_task.model.task.phase import TRANSITIONS, Phase

HOUR = 3600
SOON = Cause("five_hour", 80, HOUR, up_to=85, line=80)
LATE = Cause("seven_day", 90, 50 * HOUR, up_to=95, line=90)
MONEY = Cause("day", 2, HOUR, up_to=2.2, line=2)


def stop(*causes, kind="request", subject="x", **fields):
    return Stop(kind, subject, "s1", 0, list(causes), **fields)


@pytest.mark.parametrize(
    ("stopped", "end"),
    [
        (stop(SOON), HOUR),
        (stop(LATE, SOON), 50 * HOUR),
        (stop(SOON, LATE._replace(verdict="confirm")), HOUR),
        (stop(LATE, relief_at=HOUR), HOUR),
    ],
)
def test_when_a_stop_ends(stopped, end):
    assert ends_at(stopped) == end


@pytest.mark.parametrize(
    ("cause", "answer", "can_ask", "action", "until"),
    [
        (SOON, "", True, "ask", HOUR + 2),
        (LATE, "", True, "ask", None),
        (MONEY, "", True, "ask", None),
        (SOON, "", False, "pause", HOUR + 2),
        (LATE, "", False, "end", None),
        (MONEY, "", False, "end", None),
        (LATE, "wait", True, "pause", 50 * HOUR + 2),
        (MONEY, "wait", False, "pause", HOUR + 2),
        (MONEY, "later", True, "pause", 600),
        (SOON._replace(resets_at=100), "later", True, "pause", 102),
        (SOON, "stop", True, "end", None),
    ],
)
def test_what_stopped_work_does_next(cause, answer, can_ask, action, until):
    step = next_step(stop(cause, answer=answer), 0, can_ask, longest_wait=6 * HOUR)
    assert (step.action, step.until) == (action, until)


@pytest.mark.parametrize(
    ("kind", "change", "now", "is_covered"),
    [
        ("task", {}, 99 * HOUR, True),
        ("task", {"verdict": "ok"}, 0, True),
        ("task", {"verdict": "refuse"}, 0, False),
        ("task", {"extra_usage": True}, 0, False),
        ("task", {"subject": "y"}, 0, False),
        ("task", {"kind": "workflow"}, 0, False),
        ("workflow", {"session": "s2"}, 23 * HOUR, True),
        ("workflow", {}, 25 * HOUR, False),
        ("launch", {"usd": 1.19}, 1799, True),
        ("launch", {"usd": 1.21}, 0, False),
        ("launch", {"session": "s2"}, 0, False),
        ("launch", {}, 1801, False),
    ],
)
def test_what_a_yes_covers(kind, change, now, is_covered):
    shown = stop(kind=kind, verdict="confirm", usd=int(kind == "launch"))
    assert any(covers(yes, shown._replace(**change), now) for yes in grants_for(shown, "a", 0)) == is_covered


@pytest.mark.parametrize("kind", ["task", "launch", "workflow", "job", "request"])
def test_only_a_yes_to_a_request_moves_a_line_and_only_that_line(kind):
    grants = grants_for(stop(SOON._replace(verdict="confirm"), kind=kind), "a", 0)
    assert reach_of(grants, "line", "five_hour", "a", HOUR, line=80) == (85 if kind == "request" else 0)
    assert reach_of(grants, "confirm", "five_hour", "a", HOUR) == (85 if kind == "task" else 0)
    for account, resets_at, line in (("b", HOUR, 80), ("a", 6 * HOUR, 80), ("a", HOUR, 75)):
        assert reach_of(grants, "line", "five_hour", account, resets_at, line) == 0


def test_every_phase_can_be_reached_and_left_and_only_a_verdict_or_a_yes_lets_work_start():
    assert (
        set(TRANSITIONS)
        == set(get_args(Phase.__value__))
        == {to for ways in TRANSITIONS.values() for to in ways.values()}
    )
    for ways in TRANSITIONS.values():
        assert {name for name, to in ways.items() if to == "running"} in ({"fit"}, {"fit", "approve"})
