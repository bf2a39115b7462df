"""A plan, with its forecast and the decision on it."""

from msgspec import Struct
from msgspec.structs import replace

from claude_task.model.cost.conversation import cache_seconds
from claude_task.model.cost.load import Cost, added
from claude_task.model.decision.projection import Demand
from claude_task.model.decision.verdict import Decision, Override, Situation, after_resets, decide, severity
from claude_task.model.forecast.forecaster import Forecaster
from claude_task.model.forecast.plan import Forecast, Plan
from claude_task.model.task.task import Quote, Verdict


class JudgedPlan(Struct, frozen=True):
    plan: Plan
    forecast: Forecast
    decision: Decision

    @property
    def severity(self) -> int:
        return severity(self.decision.verdict)

    def let_through(self, override: Override) -> "JudgedPlan":
        return replace(self, decision=replace(self.decision, proceed=True, override=override, retry_at=None))

    def quote(self) -> Quote:
        points = {}
        for name, projection in self.decision.windows.items():
            if projection.points and not projection.limit.is_budget:
                points[name] = projection.points.expected
        return Quote(
            verdict=self.decision.verdict,
            proceed=self.decision.proceed,
            model=self.plan.conversation.model,
            effort=self.plan.conversation.effort,
            context=self.plan.conversation.context,
            turns=self.forecast.turns,
            usd=self.forecast.expected.usd,
            usd_high=self.forecast.high.usd,
            agents_usd=added(self.forecast.agents).usd,
            load=self.forecast.expected.load,
            spread=self.forecast.spread,
            points=points,
            look_turns=self.plan.conversation.look_turns,
            look_tokens=self.plan.conversation.look_tokens,
        )


class Relief(Struct, frozen=True):
    """The first reset that would let a plan start without a question."""

    at: float
    verdict: Verdict


def find_relief(forecaster: Forecaster, situation: Situation, asked: JudgedPlan) -> Relief | None:
    if asked.decision.proceed:
        return None
    resets = [projection.standing.resets_at for projection in asked.decision.windows.values()]
    for until in sorted(resets):
        decision = judge_after_waiting(forecaster, situation, asked.plan, until).decision
        if decision.proceed:
            return Relief(until, decision.verdict)
    return None


def judge_after_waiting(forecaster: Forecaster, situation: Situation, plan: Plan, until: float) -> JudgedPlan:
    conversation = plan.conversation
    if until > situation.now + cache_seconds(conversation.cache_lasts_an_hour):
        conversation = conversation._replace(cold=True)
    later = replace(after_resets(situation, until), others=Cost())
    return judge_plan(forecaster, later, replace(plan, conversation=conversation))


def judge_plan(forecaster: Forecaster, situation: Situation, plan: Plan) -> JudgedPlan:
    forecast = forecaster.forecast(plan)
    reach = {}
    for name, standing in situation.standings.items():
        reach[name] = forecaster.reach(plan, standing.resets_at - situation.now)
    demand = Demand(forecast.expected, forecast.high, reach, len(plan.agents))
    return JudgedPlan(plan, forecast, decide(situation, demand))
