"""The chance that work fits, the recommendation that follows from it, and a request made smaller."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from claude_task.model.cost.cost import Cost
from claude_task.model.decision.chance import chance_of_fitting
from claude_task.model.decision.judgement import judge
from claude_task.model.decision.projection import Demand
from claude_task.model.decision.recommendation import recommend
from claude_task.model.decision.verdict import Situation, decide
from claude_task.model.limits.limit import Limit
from claude_task.model.limits.readings import Reading
from claude_task.model.limits.standing import Standing
from claude_task.model.task.changing import changed
from claude_task.model.task.task import Request
from tests.model.test_properties import forecasters, plans, situations
from tests.model.test_verdict import NOW, five, judged, seven
from tests.world import HOUR

amounts = st.floats(0.01, 300)


def chance(standings, *args, **more):
    return judged(standings, *args, **more).windows["five_hour"].chance


def recommended(standings, *args, **more):
    return recommend(judged(standings, *args, **more), NOW)


@given(amounts, st.floats(1.01, 8), st.floats(0, 100), st.floats(-5, 100), amounts)
def test_the_chance_rises_with_room_and_falls_with_any_work(expected, spread, others, room, more):
    usual = chance_of_fitting(expected, spread * expected, others, room)
    assert 0 <= usual <= 1
    assert chance_of_fitting(expected, spread * expected, others, room + more) >= usual
    assert chance_of_fitting(expected, spread * expected, others + more, room) <= usual
    assert chance_of_fitting(expected + more, spread * (expected + more), others, room) <= usual + 1e-9
    if expected + others >= room:
        assert usual < 0.5


@given(forecasters, situations(), plans)
def test_all_stopped_work_has_a_recommendation_and_every_forecast_a_chance(forecaster, situation, plan):
    decision = judge(forecaster, situation, plan).decision
    recommendation = recommend(decision, situation.now)
    assert (recommendation is None) == decision.proceed
    assert recommendation != "wait" or decision.verdict == "refuse"
    for window in decision.windows.values():
        assert (window.chance is None) == (window.points is None)
        assert window.chance is None or 0 <= window.chance <= 1


@pytest.mark.parametrize(("room", "expected"), [(0, 0), (8, 0.31), (11.6, 0.5), (20, 0.76)])
def test_worked_chances(room, expected):
    assert chance_of_fitting(10, 20, 0, room) == pytest.approx(expected, abs=0.01)


def test_work_of_a_certain_size_fits_or_does_not():
    assert [chance_of_fitting(5, 5, others, 10) for others in (4, 6)] == [1, 0]


def test_the_last_half_point_of_a_window_is_no_room():
    assert chance(five(99.5), 0.2) == 0 < chance(five(99.4), 0.2)


def test_work_that_meets_the_reset_first_is_likely_to_fit():
    assert chance(five(80), 60) < 0.5
    assert chance(five(80), 60, reach={"five_hour": 10}) >= 0.9
    assert chance(five(80), 60, reach={"five_hour": 30}) < 0.5


@pytest.mark.parametrize(
    ("standings", "high", "expected"),
    [
        (five(20), 5, None),
        (five(85), 5, "start"),
        (five(85), 16, "start"),  # refused, but likely to fit
        (five(85), 40, "wait"),
        (five(80), 80, "wait"),
        (five(79), 80, "start"),  # waiting would throw away too much
        (seven(95, 5.9 * HOUR), 40, "wait"),
        (seven(95, 6.1 * HOUR), 40, "start"),
        (seven(100), 5, "wait"),
        (five(85) | seven(70), 80, "wait"),
    ],
)
def test_waiting_is_recommended_for_unlikely_work_when_little_is_left(standings, high, expected):
    assert recommended(standings, high) == expected


@pytest.mark.parametrize(("high", "expected"), [(40, "start"), (55, "wait")])
def test_a_refusal_recommends_waiting_where_work_past_the_limit_is_billed(high, expected):
    billed = {"five_hour": replace(five(50)["five_hour"], has_extra_usage=True)}
    assert recommended(billed, high) == expected
    assert recommended(five(50), high) == "start"


def test_nothing_is_billed_at_a_reserve_so_extra_usage_changes_nothing_there():
    standing = five(30)["five_hour"]
    reserved = replace(standing, limit=standing.limit.with_reserve(20), has_extra_usage=True)
    assert judged({"five_hour": reserved}, 55).verdict == "refuse"
    assert recommended({"five_hour": reserved}, 55) == "start"


@pytest.mark.parametrize(("spent", "expected"), [(7, "start"), (9, "wait")])
def test_little_is_left_of_a_budget_by_its_own_size(spent, expected):
    limit = Limit("day", "day", 86400, unit="dollars", size=10, confirm_at=8.5, refuse_at=10)
    standing = Standing(limit, Reading("day", spent, NOW + HOUR, NOW), spent, NOW + HOUR, rate=1)
    decision = decide(Situation(NOW, {"day": standing}), Demand(Cost(usd=6), Cost(usd=12)))
    assert recommend(decision, NOW) == expected


@pytest.mark.parametrize(("week", "tightest"), [(80, "five_hour"), (95, "seven_day")])
def test_the_chance_that_is_shown_is_the_lowest(week, tightest):
    assert judged(five(90) | seven(week), 30).tightest.limit.name == tightest


@pytest.mark.parametrize(
    ("kind", "value", "changes"),
    [
        ("turns", "5", {"turns": 5, "minutes": 10}),
        ("minutes", "15", {"minutes": 15}),
        ("turns_alone", "10", {"turns": 10, "minutes": 20, "agents": 0, "agent_specs": []}),
        ("agents", "1", {"agents": 1, "agent_specs": ["Explore:haiku"]}),
        (
            "agent_model",
            "sonnet",
            {"agent_specs": ["Explore:haiku", "Plan:sonnet", "kit:review:sonnet", "general-purpose:sonnet"]},
        ),
    ],
)
def test_an_alternative_changes_only_its_part_of_a_request(kind, value, changes):
    request = Request("work", 40, 20, agents=4, agent_specs=["Explore:haiku", "Plan:opus", "kit:review"])
    assert changed(request, kind, value) == replace(request, **changes)
