"""Tries one launch, on any model, beside what its session already has running."""

from claude_task.books.books import Books
from claude_task.books.conversations import find_conversation
from claude_task.client.caller import Caller
from claude_task.client.protocol.events import WORKFLOW
from claude_task.client.settings.agents import Agents
from claude_task.model.cost.cost import Cost, added
from claude_task.model.decision.projection import Demand
from claude_task.model.decision.verdict import Decision, decide, on_fresh_readings
from claude_task.model.forecast.habits import TYPICAL_TURNS
from claude_task.model.forecast.workload import Agent
from claude_task.model.task.board import Launch

CLIENTS_CAP = "CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS"


class LaunchTrial:
    def __init__(self, books: Books, caller: Caller, parent_model: str, known_agents: Agents) -> None:
        self.running = books.reservations.of_agents(caller.session, books.tariff(caller.session))
        self.subagents = books.reservations.count_subagents(caller.session)
        self._agents = known_agents
        self._conversation = find_conversation(books, caller)
        self._parent_model = parent_model or self._conversation.model
        self._forecaster = books.forecaster(caller.session, self._conversation)
        self._situation = on_fresh_readings(books.situation(caller, own_work=Cost()))

    def costs(self, agent_type: str, named_model: str) -> list[Cost]:
        """For each agent that the launch will start."""
        count = 1
        if agent_type == WORKFLOW:
            named_model = ""
            count = self._forecaster.habits.workflow_agents
        model = self._agents.resolve(agent_type, named_model, self._parent_model).model
        return [self.cost_on(agent_type, model)] * count

    def cost_on(self, agent_type: str, model: str) -> Cost:
        return self._forecaster.agent(self._conversation, Agent(agent_type, model), TYPICAL_TURNS)

    def decide(self, new_costs: list[Cost]) -> Decision:
        costs = new_costs + self.running
        reach = {}
        for name, standing in self._situation.standings.items():
            reach[name] = self._forecaster.agent_reach(costs, standing.resets_at - self._situation.now)
        return decide(self._situation, Demand(added(costs), self._forecaster.bad_case(costs), reach))

    def is_one_too_many(self, launch: Launch) -> bool:
        """A workflow runs its agents by its own rules, and a cap that the user gave the client stands."""
        if launch.type == WORKFLOW or self._situation.is_off or self._agents.settings.variable(CLIENTS_CAP):
            return False
        return self.subagents >= self._situation.max_agents

    def fitting_model(self, agent_type: str) -> str | None:
        """The most capable family on which the launch would pass."""
        for family in reversed(self._agents.named_models(self._parent_model)):
            if self.decide(self.costs(agent_type, family)).verdict != "refuse":
                return family
        return None
