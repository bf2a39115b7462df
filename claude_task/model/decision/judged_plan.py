"""A plan's forecast and its verdict, together."""

from msgspec import Struct

from claude_task.model.decision.verdict import Decision, Demand, Range, Situation, judge
from claude_task.model.forecast.forecaster import Forecast, Forecaster, Plan
from claude_task.model.task.records import Quote


class JudgedPlan(Struct, frozen=True):
    plan: Plan
    forecast: Forecast
    decision: Decision

    def record(self) -> Quote:
        conversation, forecast, decision = self.plan.conversation, self.forecast, self.decision
        return Quote(
            verdict=decision.verdict,
            proceed=decision.proceed,
            model=conversation.model,
            effort=conversation.effort,
            context=conversation.context,
            turns=forecast.turns,
            usd=forecast.expected.usd,
            usd_high=forecast.high.usd,
            agents_usd=sum(agent.usd for agent in forecast.agents),
            load=forecast.expected.load,
            spread=forecast.spread,
            points={
                name: window.points.expected for name, window in decision.windows.items() if window.points
            },
        )


def judge_plan(forecaster: Forecaster, situation: Situation, plan: Plan) -> JudgedPlan:
    forecast = forecaster.forecast(plan)
    reach = {
        name: forecaster.reach(plan, standing.resets_at - situation.now)
        for name, standing in situation.standings.items()
    }
    demand = Demand(Range(forecast.expected.load, forecast.high.load), reach, len(plan.agents))
    return JudgedPlan(plan, forecast, judge(situation, demand))
