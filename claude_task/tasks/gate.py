"""The fan-out gate: reserves each launch's cost, and denies one that would pass a limit."""

from typing import NamedTuple

from msgspec.structs import replace

from claude_task.client.agents import Agents
from claude_task.client.environment import Caller, find_caller
from claude_task.client.events import WORKFLOW, LaunchRequest
from claude_task.model.cost.load import Cost, added
from claude_task.model.decision.projection import Demand, Projection
from claude_task.model.decision.verdict import decide
from claude_task.model.forecast.habits import TYPICAL_TURNS
from claude_task.model.forecast.plan import Agent
from claude_task.model.task.board import Launch
from claude_task.store.errorlog import log_error
from claude_task.store.home import Home
from claude_task.tasks.books import Books
from claude_task.tasks.conversations import find_conversation
from claude_task.tasks.opening import opened, read_books
from claude_task.tasks.subagents import read_agents


class Denial(NamedTuple):
    cause: Projection
    running: int  # agents
    fitting_model: str | None


def admit(home: Home, request: LaunchRequest, now: float) -> Denial | None:
    books = read_books(home, request.session, now)
    caller = find_caller(request.session)._replace(folder=request.folder, is_claude=True)
    known_agents = read_agents(books, caller)
    known_agents.read_ahead(request.agent_type)
    with opened(books, must_save=False):  # a denial stands even if it cannot be recorded
        denial = _reserve_or_deny(books, caller, request, known_agents)
    if books.workspace.save_error:
        log_error(home, "hook", str(books.workspace.save_error), now)
    return denial


def _reserve_or_deny(
    books: Books, caller: Caller, request: LaunchRequest, known_agents: Agents
) -> Denial | None:
    books.reservations.release_call(request.session, request.call)  # a call may be delivered twice
    task = books.board.tasks.get(request.session)
    trial = _LaunchTrial(books, caller, request, known_agents)
    costs = trial.costs(request.named_model)
    declared = task is not None and task.launched + len(costs) <= task.request.agents
    launch = Launch(request.call, request.session, books.now, request.agent_type, costs, declared)

    cause = trial.refusing_limit(costs)
    # A yes to a refusal covers the agents that it listed, and no others.
    is_approved = declared and task is not None and task.approved == "refuse"
    if cause and not is_approved and not books.reservations.use_pass(launch):
        books.reservations.deny(launch)
        return Denial(cause, len(trial.running), trial.fitting_model())

    books.reservations.reserve(launch)
    if task:
        books.board.put(replace(task, launched=task.launched + len(costs)))
    return None


class _LaunchTrial:
    """Tries one launch, on any model, beside what is already running."""

    def __init__(self, books: Books, caller: Caller, request: LaunchRequest, known_agents: Agents) -> None:
        self.running = books.reservations.of_agents(request.session, books.tariff(request.session))
        self._request = request
        self._agents = known_agents
        self._conversation = find_conversation(books, caller)
        self._parent_model = request.model or self._conversation.model
        self._forecaster = books.forecaster(request.session, self._conversation)

        # Only a fresh reading can deny: an old one would stay, since only a request refreshes it.
        situation = books.situation(caller, own_work=Cost())
        fresh = {}
        for name, standing in situation.standings.items():
            if standing.is_fresh(books.now):
                fresh[name] = standing
        self._situation = replace(situation, standings=fresh)

    def costs(self, named_model: str) -> list[Cost]:
        """For each agent that the launch will start."""
        agent_type = self._request.agent_type
        count = 1
        if agent_type == WORKFLOW:
            named_model = ""
            count = self._forecaster.habits.workflow_agents
        agent = Agent(agent_type, self._agents.resolve(agent_type, named_model, self._parent_model).model)
        return [self._forecaster.agent(self._conversation, agent, TYPICAL_TURNS)] * count

    def refusing_limit(self, new_costs: list[Cost]) -> Projection | None:
        costs = new_costs + self.running
        reach = {}
        for name, standing in self._situation.standings.items():
            reach[name] = self._forecaster.agent_reach(costs, standing.resets_at - self._situation.now)
        decision = decide(self._situation, Demand(added(costs), self._forecaster.bad_case(costs), reach))
        if decision.verdict == "refuse":
            return decision.causes[0]
        return None

    def fitting_model(self) -> str | None:
        """The most capable family on which the launch would pass."""
        for family in reversed(self._agents.named_models(self._parent_model)):
            if not self.refusing_limit(self.costs(family)):
                return family
        return None
