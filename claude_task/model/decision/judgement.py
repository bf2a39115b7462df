"""A workload, with its forecast and the decision on it."""

from msgspec import Struct
from msgspec.structs import replace

from claude_task.model.cost.conversation import cache_seconds
from claude_task.model.cost.cost import Cost, added
from claude_task.model.decision.projection import Demand
from claude_task.model.decision.verdict import Decision, Override, Situation, after_resets, decide
from claude_task.model.forecast.forecaster import Forecaster
from claude_task.model.forecast.workload import Forecast, Workload
from claude_task.model.stop import Verdict, severity
from claude_task.model.task.task import Quote


class Judgement(Struct, frozen=True):
    workload: Workload
    forecast: Forecast
    decision: Decision

    @property
    def severity(self) -> int:
        return severity(self.decision.verdict)

    def let_through(self, override: Override) -> Judgement:
        return replace(self, decision=replace(self.decision, proceed=True, override=override, retry_at=None))

    def quote(self) -> Quote:
        points = {}
        for name, projection in self.decision.windows.items():
            if projection.points and not projection.limit.is_budget:
                points[name] = projection.points.expected
        return Quote(
            verdict=self.decision.verdict,
            proceed=self.decision.proceed,
            model=self.workload.conversation.model,
            effort=self.workload.conversation.effort,
            context=self.workload.conversation.context,
            turns=self.forecast.turns,
            usd=self.forecast.expected.usd,
            usd_high=self.forecast.high.usd,
            agents_usd=added(self.forecast.agents).usd,
            load=self.forecast.expected.load,
            spread=self.forecast.spread,
            points=points,
            look_turns=self.workload.conversation.look_turns,
            look_tokens=self.workload.conversation.look_tokens,
        )


class Relief(Struct, frozen=True):
    """The first reset that would let a workload start without a question."""

    at: float
    verdict: Verdict


def find_relief(forecaster: Forecaster, situation: Situation, asked: Judgement) -> Relief | None:
    if asked.decision.proceed:
        return None
    resets = [projection.standing.resets_at for projection in asked.decision.windows.values()]
    for until in sorted(resets):
        decision = judge_after_waiting(forecaster, situation, asked.workload, until).decision
        if decision.proceed:
            return Relief(until, decision.verdict)
    return None


def judge_after_waiting(
    forecaster: Forecaster, situation: Situation, workload: Workload, until: float
) -> Judgement:
    conversation = workload.conversation
    if until > situation.now + cache_seconds(conversation.cache_lasts_an_hour):
        conversation = conversation._replace(cold=True)
    later = replace(after_resets(situation, until), others=Cost())
    return judge(forecaster, later, replace(workload, conversation=conversation))


def judge(forecaster: Forecaster, situation: Situation, workload: Workload) -> Judgement:
    forecast = forecaster.forecast(workload)
    reach = {}
    for name, standing in situation.standings.items():
        reach[name] = forecaster.reach(workload, standing.resets_at - situation.now)
    demand = Demand(forecast.expected, forecast.high, reach, len(workload.agents))
    return Judgement(workload, forecast, decide(situation, demand))
