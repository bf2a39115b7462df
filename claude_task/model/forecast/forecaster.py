"""What a piece of work will cost: turns priced at the live context, plus each subagent."""

from math import sqrt

from msgspec import Struct

from claude_task.model.cost.load import Cost, added
from claude_task.model.cost.prices import Tokens
from claude_task.model.cost.tariff import Tariff
from claude_task.model.forecast.habits import Habits, discounted

FRESH_CONTEXT = 25_000  # the system prompt, tools and instructions
SUMMARY_TOKENS = 5_000
COMPACTED_CONTEXT = FRESH_CONTEXT + SUMMARY_TOKENS
COMPACTS_AT = 0.85  # of the context limit
OVERRUN_CORRELATION = 0.6  # between the parts of one task
FAST_PACE = 1.6  # times the usual


class Conversation(Struct, frozen=True):
    model: str
    context: float = FRESH_CONTEXT
    context_limit: float = 200_000
    effort: str = ""
    fast: bool = False
    cold: bool = False  # the next turn has to write the whole context to the cache
    cache_lasts_an_hour: bool = True


class Agent(Struct, frozen=True):
    type: str = ""
    model: str = ""  # empty: whatever this user's subagents usually run on


class Plan(Struct, frozen=True):
    conversation: Conversation
    turns: int | None = None  # as declared
    minutes: float | None = None
    agents: list[Agent] = []
    compacted_from: float = 0  # the context that /compact has to summarise first


class Forecast(Struct, frozen=True):
    turns: float
    expected: Cost
    high: Cost
    agents: list[Cost] = []
    spread: float = 1  # the share of a full overrun left once the parts' overruns have partly cancelled


class Forecaster(Struct, frozen=True):
    habits: Habits
    tariff: Tariff

    def forecast(self, plan: Plan) -> Forecast:
        turns = self.expected_turns(plan)
        agents = self._agents(plan, turns)
        parts = [self.turns(plan.conversation, turns), *agents]
        usd, load = [part.usd for part in parts], [part.load for part in parts]
        setup = self._setup(plan)  # known in advance, so it has no bad case
        expected, high = setup.plus(added(parts)), setup.plus(Cost(self.bad_case(usd), self.bad_case(load)))
        return Forecast(turns, expected, high, agents, _combined(usd) / expected.usd)

    def bad_case(self, parts: list[float]) -> float:
        return sum(parts) + (self.habits.hi_factor - 1) * _combined(parts)

    def expected_turns(self, plan: Plan) -> float:
        if plan.turns is None:
            return max(1, (plan.minutes or 0) * self.habits.turns_per_min)
        return max(1, discounted(plan.turns, bool(plan.agents)) * self.habits.turns_per_guess)

    def reach(self, plan: Plan, seconds: float) -> float:
        """The most load that a fast pace could spend on `plan` within `seconds`."""
        turns = self._fastest(seconds)
        agents = self.agent_reach([cost.load for cost in self._agents(plan, turns)], seconds)
        return self._setup(plan).load + self.turns(plan.conversation, turns).load + agents

    def agent_reach(self, loads: list[float], seconds: float) -> float:
        """The same for agents, which run side by side."""
        return sum(loads) * min(self.habits.hi_factor, self._fastest(seconds) / self.habits.agent.turns)

    def turns(self, conversation: Conversation, count: float) -> Cost:
        """Main turns. Each re-reads a context that grows until the client compacts it."""
        new = self.habits.new_tokens_at(conversation.context)
        ceiling = max(COMPACTS_AT * conversation.context_limit, 2 * COMPACTED_CONTEXT)
        first = min(count, max(1, (ceiling - conversation.context) / new))
        cost = self._stretch(conversation, conversation.context, first, new)
        if count > first:
            length = max(1, (ceiling - COMPACTED_CONTEXT) / new)
            cycles, rest = divmod(count - first, length)
            cost = cost.plus(self._compaction(conversation, ceiling).times(cycles + 1))
            cost = cost.plus(self._stretch(conversation, COMPACTED_CONTEXT, length, new).times(cycles))
            cost = cost.plus(self._stretch(conversation, COMPACTED_CONTEXT, rest, new))
        return cost

    def agent(self, conversation: Conversation, agent: Agent, turns: float) -> Cost:
        """One run, and its report, which on average half of the task's `turns` will re-read."""
        run = self.habits.agent_by_type.get(agent.type, self.habits.agent)
        carried = conversation.context if agent.type == "fork" else 0
        tokens = Tokens(write_5m=run.new, cache_read=run.cache_read + carried * run.turns, output=run.output)
        cost = self._main(conversation, conversation.context, run.report, run.report * turns / 2)
        shares = {agent.model: 1.0} if agent.model else self.habits.agent_models or {"": 1.0}
        for model, share in shares.items():
            one = self.tariff.cost(model or conversation.model, tokens, tokens.cache_read / run.turns)
            cost = cost.plus(one.times(share))
        return cost

    def _fastest(self, seconds: float) -> float:
        return 1 + FAST_PACE * self.habits.pace * seconds / 60

    def _agents(self, plan: Plan, turns: float) -> list[Cost]:
        costs = {agent: self.agent(plan.conversation, agent, turns) for agent in set(plan.agents)}
        return [costs[agent] for agent in plan.agents]

    def _setup(self, plan: Plan) -> Cost:
        """What has to be paid before the first turn of work."""
        conversation = plan.conversation
        if plan.compacted_from:
            return self._compaction(conversation, plan.compacted_from)
        return (
            self._main(conversation, conversation.context, conversation.context)
            if conversation.cold
            else Cost()
        )

    def _stretch(self, conversation: Conversation, start: float, count: float, new: float) -> Cost:
        context = start + new * count / 2
        return self._main(conversation, context, new, context, self.habits.output_tokens).times(count)

    def _compaction(self, conversation: Conversation, context: float) -> Cost:
        return self._main(conversation, context, COMPACTED_CONTEXT, context, SUMMARY_TOKENS)

    def _main(
        self, conversation: Conversation, context: float, written: float, read: float = 0, output: float = 0
    ) -> Cost:
        tokens = Tokens.written(written, conversation.cache_lasts_an_hour)._replace(
            cache_read=read, output=output
        )
        return self.tariff.cost(conversation.model, tokens, context, conversation.fast)


def _combined(parts: list[float]) -> float:
    """The parts' overruns taken together: less than their sum, as they seldom all come at once."""
    squares = sum(part * part for part in parts)
    return sqrt((1 - OVERRUN_CORRELATION) * squares + OVERRUN_CORRELATION * sum(parts) ** 2)
