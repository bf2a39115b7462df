"""What a piece of work will cost: turns priced at the live context, plus each subagent."""

from math import sqrt

from msgspec import Struct

from claude_task.model.cost.conversation import COMPACTED_CONTEXT, Conversation, TurnPricer, new_tokens_at
from claude_task.model.cost.cost import Cost, added
from claude_task.model.cost.prices import Tokens
from claude_task.model.cost.tariff import Tariff
from claude_task.model.forecast.bad_case import spread_of_turns
from claude_task.model.forecast.habits import Habits, adjusted_guess
from claude_task.model.forecast.workload import Agent, Forecast, Workload

# Both chosen on the replay of recorded work.
OVERRUN_CORRELATION = 0.6  # between the parts of one task
FAST_PACE = 1.6  # times the usual
RECENT_RUNS = 9  # the next run passes the largest of nine one time in ten


class Forecaster(Struct, frozen=True):
    habits: Habits
    tariff: Tariff

    def forecast(self, workload: Workload) -> Forecast:
        if workload.past_runs:
            return self._from_past_runs(workload)
        turns = self.expected_turns(workload)
        agents = self._agents(workload, turns)
        main = self.turns(workload.conversation, turns)
        setup = self._setup(workload)  # known in advance, so it has no bad case
        expected = added([setup, main, *agents])
        at_risk = _combined([main.times(spread_of_turns(turns, workload.conversation.context)), *agents])
        high = expected.plus(self._overrun(at_risk))
        return Forecast(turns, expected, high, agents, spread=at_risk.usd / expected.usd)

    def bad_case(self, agents: list[Cost]) -> Cost:
        """For agents alone."""
        return added(agents).plus(self._overrun(_combined(agents)))

    def expected_turns(self, workload: Workload) -> float:
        if workload.turns is None:
            return max(1, (workload.minutes or 0) * self.habits.turns_per_min)
        guess = adjusted_guess(workload.turns, bool(workload.agents), workload.conversation.look_turns)
        return max(1, guess * self.habits.turns_per_guess)

    def reach(self, workload: Workload, seconds: float) -> Cost:
        """The most that a fast pace could spend on `workload` within `seconds`."""
        turns = self._fastest(seconds)
        agents = self.agent_reach(self._agents(workload, turns), seconds)
        return added([self._setup(workload), self.turns(workload.conversation, turns), agents])

    def agent_reach(self, costs: list[Cost], seconds: float) -> Cost:
        """The same for agents, which run side by side."""
        runs = min(self.habits.hi_factor, self._fastest(seconds) / self.habits.agent.turns)
        return added(costs).times(runs)

    def turns(self, conversation: Conversation, count: float) -> Cost:
        """Main turns. Each re-reads a context that grows until the client compacts it."""
        pricer = self._pricer(conversation)
        new = new_tokens_at(conversation.context, self.habits.new_tokens)
        ceiling = max(conversation.compaction_point, 2 * COMPACTED_CONTEXT)
        before_compaction = min(count, max(1, (ceiling - conversation.context) / new))
        cost = self._stretch(pricer, conversation.context, before_compaction, new)
        if count > before_compaction:
            cycle_turns = max(1, (ceiling - COMPACTED_CONTEXT) / new)
            cycles, last_turns = divmod(count - before_compaction, cycle_turns)
            cost = cost.plus(pricer.compaction(ceiling).times(cycles + 1))
            cost = cost.plus(self._stretch(pricer, COMPACTED_CONTEXT, cycle_turns, new).times(cycles))
            cost = cost.plus(self._stretch(pricer, COMPACTED_CONTEXT, last_turns, new))
        return cost

    def agent(self, conversation: Conversation, agent: Agent, turns: float) -> Cost:
        """One run, and its report, which on average half of the task's `turns` will re-read."""
        run = self.habits.agent_by_type.get(agent.type, self.habits.agent)
        read = run.cache_read
        if agent.type == "fork":
            read += conversation.context * run.turns
        tokens = Tokens(write_5m=run.new, cache_read=read, output=run.output)

        pricer = self._pricer(conversation)
        cost = pricer.request(conversation.context, written=run.report, read=run.report * turns / 2)
        for model, share in self._model_shares(agent).items():
            on_model = self.tariff.cost(model or conversation.model, tokens, read / run.turns)
            cost = cost.plus(on_model.times(share))
        return cost

    def _from_past_runs(self, workload: Workload) -> Forecast:
        """The bad case is the largest recent run, with a margin that shrinks as runs add up."""
        recent = sorted(workload.past_runs[-RECENT_RUNS:])
        expected = recent[len(recent) // 2]
        high = recent[-1].times(self.habits.hi_factor ** (1 / (1 + len(recent))))
        return Forecast(workload.turns or 1, expected, high)

    def _overrun(self, at_risk: Cost) -> Cost:
        return at_risk.times(self.habits.hi_factor - 1)

    def _model_shares(self, agent: Agent) -> dict[str, float]:
        if agent.model or not self.habits.agent_models:
            return {agent.model: 1}
        return self.habits.agent_models

    def _fastest(self, seconds: float) -> float:
        """In turns."""
        return 1 + FAST_PACE * self.habits.pace * seconds / 60

    def _agents(self, workload: Workload, turns: float) -> list[Cost]:
        costs = {}
        for agent in set(workload.agents):  # a fan-out of hundreds has only a few kinds
            costs[agent] = self.agent(workload.conversation, agent, turns)
        return [costs[agent] for agent in workload.agents]

    def _setup(self, workload: Workload) -> Cost:
        """What has to be paid before the first turn of work."""
        pricer = self._pricer(workload.conversation)
        if workload.compacted_from:
            return pricer.compaction(workload.compacted_from)
        return pricer.rebuild()

    def _stretch(self, pricer: TurnPricer, start: float, count: float, new: float) -> Cost:
        mean_context = start + new * count / 2
        return pricer.turn(mean_context, new, self.habits.output_tokens).times(count)

    def _pricer(self, conversation: Conversation) -> TurnPricer:
        return TurnPricer(conversation, self.tariff.prices[conversation.model], self.tariff.corrections)


def _combined(parts: list[Cost]) -> Cost:
    """The parts' overruns taken together: less than their sum, as they seldom all come at once.

    This is the standard deviation of a sum whose terms have one correlation, r:

        sqrt((1 - r) * sum(x²) + r * sum(x)²)
    """
    squares = Cost()
    for part in parts:
        squares = squares.plus(Cost(part.usd**2, part.load**2))
    total = added(parts)
    together = Cost(total.usd**2, total.load**2)
    variance = squares.times(1 - OVERRUN_CORRELATION).plus(together.times(OVERRUN_CORRELATION))
    return Cost(sqrt(variance.usd), sqrt(variance.load))
