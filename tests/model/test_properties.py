from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from claude_task.model import stop
from claude_task.model.cost.conversation import Conversation
from claude_task.model.cost.cost import Cost
from claude_task.model.cost.responses import Response
from claude_task.model.cost.tariff import Tariff
from claude_task.model.decision.alternatives import alternatives
from claude_task.model.decision.judgement import judge
from claude_task.model.decision.verdict import Situation
from claude_task.model.forecast.forecaster import Forecaster
from claude_task.model.forecast.habits import Habits
from claude_task.model.forecast.workload import Agent, Workload
from claude_task.model.limits.limit import WINDOWS
from claude_task.model.limits.meter import Meter, learn
from claude_task.model.limits.readings import Reading
from claude_task.model.limits.standing import Standing
from claude_task.store.prices import load_prices

models = st.sampled_from(["haiku", "sonnet", "opus", "fable"])
conversations = st.builds(
    Conversation,
    models,
    st.integers(1_000, 900_000),
    st.sampled_from([200_000, 1_000_000]),
    cold=st.booleans(),
    compacts_at=st.integers(1, 1_000_000),
)
plans = st.builds(
    Workload,
    conversations,
    st.integers(1, 1_000),
    agents=st.lists(st.builds(Agent, st.sampled_from(["", "fork"]), models), max_size=6),
)
habits = st.builds(
    Habits,
    turns_per_guess=st.floats(0.2, 3),
    new_tokens=st.floats(100, 20_000),
    hi_factor=st.floats(1, 8),
)
forecasters = st.builds(Forecaster, habits, st.just(Tariff(load_prices({}))))


@st.composite
def situations(draw):
    standings = {}
    for name in draw(st.sampled_from([["five_hour", "seven_day"], ["seven_day"]])):
        used, resets_at = draw(st.floats(0, 100)), draw(st.integers(1, 18_000))
        rate, bound = draw(st.none() | st.floats(0.01, 30)), draw(st.none() | st.floats(0.01, 30))
        standings[name] = Standing(
            WINDOWS[name], Reading(name, used, resets_at, 0), used, resets_at, rate, bound
        )
    return Situation(0, standings, others=Cost(load=draw(st.floats(0, 2))))


def severity(forecaster, situation, plan):
    return stop.severity(judge(forecaster, situation, plan).decision.verdict)


@given(forecasters, situations(), plans, st.integers(1, 200))
def test_more_turns_never_give_a_milder_verdict(forecaster, situation, plan, more):
    longer = replace(plan, turns=plan.turns + more)
    assert severity(forecaster, situation, longer) >= severity(forecaster, situation, plan)
    assert forecaster.forecast(longer).high.usd >= forecaster.forecast(plan).high.usd


@given(forecasters, situations(), plans, st.floats(0, 50))
def test_more_use_never_gives_a_milder_verdict(forecaster, situation, plan, more):
    fuller = {name: replace(old, used=min(100, old.used + more)) for name, old in situation.standings.items()}
    assert severity(forecaster, replace(situation, standings=fuller), plan) >= severity(
        forecaster, situation, plan
    )


@given(forecasters, situations(), plans)
def test_the_bad_case_is_never_under_the_expected(forecaster, situation, plan):
    judged = judge(forecaster, situation, plan)
    assert judged.forecast.high.usd >= judged.forecast.expected.usd > 0
    for window in judged.decision.windows.values():
        assert window.points is None or window.points.high >= window.points.expected
        assert window.after is None or window.after.high >= window.after.expected


@given(forecasters, situations(), plans)
def test_every_alternative_is_milder_than_what_was_asked(forecaster, situation, plan):
    found = alternatives(forecaster, situation, judge(forecaster, situation, plan))
    assert len({alternative.kind for alternative in found}) == len(found)
    for alternative in found:
        assert stop.severity(alternative.judged.decision.verdict) < severity(forecaster, situation, plan)


steps = st.tuples(
    st.sampled_from([0, 0, 0.1, 1, 1, 2, 5, 30, -1, -50]),  # the meter's rise
    st.sampled_from([0, 1, 300, 20_000, 5_000_000]),  # output tokens spent meanwhile
    models,
    st.sampled_from([0] * 8 + [3_000, 20_000]),  # the reset time's move
)


@given(st.lists(st.tuples(steps, st.integers(1, 6)), max_size=25))
def test_no_run_of_readings_breaks_the_meter(runs):
    meter, usage, used, resets_at, prices = Meter(), [], 0, 18_000, load_prices({})
    for now, (rise, output, model, moved) in enumerate(
        (step for step, times in runs for _ in range(times)), 1
    ):
        if output:
            usage.append(Response(str(now), "", now, "s", model, 0, 0, 0, 20 * output, output, 20 * output))
        used, resets_at = min(100, max(0, used + rise)), resets_at + moved
        meter = learn(meter, Reading("five_hour", used, resets_at, now), usage, prices)
        assert all(1e-9 < rate < 1e9 for rate in meter.rates.values())
        assert all(1e-3 < factor < 1e3 for factor in meter.corrections.values())
