"""A plan's forecast and its verdict, together."""

from msgspec import Struct

from claude_task.model.forecast import Forecast, Forecaster, Plan
from claude_task.model.records import Estimate
from claude_task.model.verdict import Demand, Judgement, Range, Situation, judge


class Assessment(Struct, frozen=True):
    plan: Plan
    forecast: Forecast
    judgement: Judgement

    def record(self) -> Estimate:
        talk, forecast, judgement = self.plan.conversation, self.forecast, self.judgement
        return Estimate(
            verdict=judgement.verdict,
            proceed=judgement.proceed,
            model=talk.model,
            effort=talk.effort,
            context=talk.context,
            turns=forecast.turns,
            usd=forecast.expected.usd,
            usd_high=forecast.high.usd,
            agents_usd=sum(agent.usd for agent in forecast.agents),
            load=forecast.expected.load,
            spread=forecast.spread,
            points={
                name: window.points.expected for name, window in judgement.windows.items() if window.points
            },
        )


def assess(forecaster: Forecaster, situation: Situation, plan: Plan) -> Assessment:
    forecast = forecaster.forecast(plan)
    reach = {
        name: forecaster.reach(plan, standing.resets_at - situation.now)
        for name, standing in situation.standings.items()
    }
    demand = Demand(Range(forecast.expected.load, forecast.high.load), reach, len(plan.agents))
    return Assessment(plan, forecast, judge(situation, demand))
