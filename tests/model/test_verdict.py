import pytest

from claude_task.model.cost.conversation import Conversation
from claude_task.model.cost.cost import Cost
from claude_task.model.decision.judgement import Judgement
from claude_task.model.decision.projection import Demand
from claude_task.model.decision.verdict import Situation, decide
from claude_task.model.forecast.workload import Forecast, Workload
from claude_task.model.limits.limit import Limit
from claude_task.model.limits.readings import Reading
from claude_task.model.limits.standing import Standing
from claude_task.model.task.task import Request
from claude_task.tasks.estimate import Estimate
from claude_task.view import estimate as view
from claude_task.view.language import use_language
from claude_task.view.results.estimate import estimate_result

NOW, FAR = 79_200, 10_800  # 22:00, and three hours


def window(name, used, resets_in=FAR, rate=1.0, bound=None):
    reading = Reading(name, used, NOW + resets_in, NOW)
    return {name: Standing(reading.limit, reading, used, NOW + resets_in, rate, bound)}


def five(*args, **more):
    return window("five_hour", *args, **more)


def seven(used, resets_in=300_000, **more):
    return window("seven_day", used, resets_in, **more)


def judged(standings, high=5, reach=None, agents=0, **situation):
    reach = {name: Cost(load=load) for name, load in (reach or {}).items()}
    demand = Demand(Cost(load=high / 2), Cost(load=high), reach, agents)
    return decide(Situation(NOW, standings, **situation), demand)


@pytest.mark.parametrize(("usd", "verdict"), [(4, "ok"), (6, "confirm"), (8, "refuse")])
def test_a_limit_in_dollars_counts_dollars_and_not_load(usd, verdict):
    limit = Limit("day", "day", 86400, unit="dollars", confirm_at=17, refuse_at=20)
    standing = Standing(limit, Reading("day", 11, NOW + FAR, NOW), 11, NOW + FAR, rate=1)
    situation = Situation(NOW, {"day": standing}, others=Cost(usd=1, load=500))
    assert decide(situation, Demand(Cost(1, 500), Cost(usd, 500))).verdict == verdict


def test_the_worked_example():
    expected, high = 2.79, 2.79 * 1.24
    situation = Situation(NOW, five(71, rate=1.107) | seven(86, rate=0.127))
    decision = decide(situation, Demand(Cost(expected, expected), Cost(high, high)))
    forecast = Forecast(22, Cost(expected, expected), Cost(high, high))
    judged = Judgement(Workload(Conversation("opus"), 22, 40), forecast, decision)
    reply = Estimate(Request("Write the report", 40, 22), judged, [], NOW, session="s")
    use_language("en")
    assert [view.click.unstyle(line) for line in view.as_text(reply)] == [
        "task    Write the report (40 min, 22 turns, 0 agents)",
        "expect  $2.79 → 5h +3% / 7d +0.4%",
        "bad     $3.46 → 5h +4% / 7d +0.4%   (P90, ×1.24; the verdict uses this)",
        "now     5h 71% (resets 01:00) / 7d 86%",
        "after   5h 74% (bad 75%) / 7d 86.4%",
        "CONFIRM 7d ends above 85%. It needs the user's yes. "
        "Unless their answer follows, run `claude-task --approve`.",
    ]
    said = estimate_result(reply)
    assert (said["verdict"], said["proceed"], said["override"], said["retry_at"]) == (
        "confirm",
        False,
        None,
        None,
    )
    assert said["windows"]["five_hour"]["points"] == pytest.approx(
        {"expected": 3.09, "high": 3.83}, abs=0.005
    )
    assert said["windows"]["five_hour"]["after"] == pytest.approx(
        {"expected": 74.09, "high": 74.83}, abs=0.005
    )


@pytest.mark.parametrize("make", [five, seven])
@pytest.mark.parametrize(
    ("used", "verdict"),
    [(0, "ok"), (79.99, "ok"), (80, "confirm"), (94.99, "confirm"), (95, "refuse"), (100, "refuse")],
)
def test_edges_of_the_table(make, used, verdict):
    decision = judged(make(used))
    assert (decision.verdict, decision.proceed) == (verdict, verdict == "ok")


@pytest.mark.parametrize(
    ("standings", "verdict"),
    [
        (five(10) | seven(82), "confirm"),
        (five(96) | seven(82), "refuse"),
        (five(10) | seven(10, rate=None), "unknown"),
        (five(82) | seven(10, rate=None), "confirm"),
        ({}, "unknown"),
        (five(84.9, rate=None), "unknown"),
        (five(85, rate=None), "confirm"),
        (five(100, rate=None), "refuse"),
        (seven(30, rate=None, bound=0.1), "ok"),
        (seven(84.6, rate=None, bound=0.1), "unknown"),
    ],
)
def test_the_worst_window_decides_and_no_rate_is_invented(standings, verdict):
    decision = judged(standings)
    assert decision.verdict == verdict
    assert all((found.points is None) == (found.standing.rate is None) for found in decision.windows.values())


@pytest.mark.parametrize(
    ("make", "used", "resets_in", "override", "retries"),
    [
        (five, 89.9, 600, "reset_soon", False),
        (five, 89.9, 601, None, False),
        (five, 90, 600, None, True),
        (five, 96, 600, None, True),
        (five, 96, 601, None, False),
        (seven, 89.9, 21_600, "reset_soon", False),
        (seven, 89.9, 21_601, None, False),
        (seven, 90, 600, None, True),
        (seven, 96, 601, None, False),
    ],
)
def test_edges_of_the_reset_override(make, used, resets_in, override, retries):
    decision = judged(make(used, resets_in))
    assert (decision.override, decision.proceed) == (override, override is not None)
    assert decision.retry_at == (NOW + resets_in if retries else None)


def test_a_five_hour_reset_never_excuses_the_week():
    decision = judged(five(86, 60) | seven(86))
    assert (decision.verdict, decision.proceed, decision.retry_at) == ("confirm", False, None)


def test_a_reset_never_excuses_a_refusal():
    decision = judged(five(80, 60), high=30)
    assert (decision.verdict, decision.proceed, decision.retry_at) == ("refuse", False, NOW + 60)


def test_each_side_of_a_reset_is_judged():
    assert judged(five(70, 1200), high=60, reach={"five_hour": 10}).verdict == "ok"
    assert judged(five(70, 1200), high=60, reach={"five_hour": 20}).verdict == "confirm"
    too_big = judged(five(70, 300), high=100, reach={"five_hour": 10})
    assert (too_big.verdict, too_big.proceed, too_big.retry_at) == ("confirm", False, None)


def test_more_than_four_agents_is_at_least_confirm():
    assert judged(five(0), agents=4).verdict == "ok"
    assert judged({}, agents=5).verdict == "confirm"
    assert not judged(five(86, 60), agents=5).proceed


def test_unattended_confirm_goes_ahead_and_refuse_stands():
    assert judged(five(82), attended=False).override == "unattended"
    assert not judged(five(96), attended=False).proceed


def test_an_approval_holds_for_five_points_of_its_own_window():
    approvals = {"seven_day": 92}
    assert judged(seven(86.9), approved_up_to=approvals).override == "approved"
    assert not judged(seven(87), approved_up_to=approvals).proceed
    assert not judged(seven(86) | five(86), approved_up_to=approvals).proceed
