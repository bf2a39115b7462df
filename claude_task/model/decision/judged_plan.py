"""A plan, with its forecast and the decision on it."""

from msgspec import Struct

from claude_task.model.cost.load import added
from claude_task.model.decision.projection import Demand
from claude_task.model.decision.verdict import Decision, Situation, decide, severity
from claude_task.model.forecast.forecaster import Forecaster
from claude_task.model.forecast.plan import Forecast, Plan
from claude_task.model.task.task import Quote


class JudgedPlan(Struct, frozen=True):
    plan: Plan
    forecast: Forecast
    decision: Decision

    @property
    def severity(self) -> int:
        return severity(self.decision.verdict)

    def quote(self) -> Quote:
        points = {}
        for name, projection in self.decision.windows.items():
            if projection.points:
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


def judge_plan(forecaster: Forecaster, situation: Situation, plan: Plan) -> JudgedPlan:
    forecast = forecaster.forecast(plan)
    reach = {}
    for name, standing in situation.standings.items():
        reach[name] = forecaster.reach(plan, standing.resets_at - situation.now)
    demand = Demand(forecast.expected, forecast.high, reach, len(plan.agents))
    return JudgedPlan(plan, forecast, decide(situation, demand))
