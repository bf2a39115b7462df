"""A piece of work, and what it is forecast to cost."""

from msgspec import Struct

from claude_task.model.cost.conversation import Conversation
from claude_task.model.cost.cost import Cost


class Agent(Struct, frozen=True):
    type: str = ""
    model: str = ""  # empty: whatever this user's subagents usually run on


class Workload(Struct, frozen=True):
    conversation: Conversation
    turns: int | None = None  # as declared
    minutes: float | None = None
    agents: list[Agent] = []
    compacted_from: float = 0  # the context that /compact has to summarise first
    past_runs: list[Cost] = []  # of the same job

    @property
    def models(self) -> list[str]:
        """Those that it names."""
        models = {self.conversation.model}
        for agent in self.agents:
            if agent.model:
                models.add(agent.model)
        return sorted(models)


class Forecast(Struct, frozen=True):
    turns: float
    expected: Cost
    high: Cost  # the bad case
    agents: list[Cost] = []
    spread: float = 1  # its overrun in the bad case, against that of a typical task without agents
