"""The estimate: prices a request, judges it, and makes a task of it."""

import os
from typing import Literal

from msgspec import Struct

from claude_task.books.books import Books
from claude_task.books.conversations import find_conversation
from claude_task.books.pace import pace_of
from claude_task.client.caller import Caller
from claude_task.client.settings.agents import Agents
from claude_task.errors import UserError
from claude_task.model.cost.conversation import Conversation
from claude_task.model.cost.cost import added
from claude_task.model.cost.names import family_of
from claude_task.model.decision.alternatives import Alternative, ModelChoices, alternatives
from claude_task.model.decision.judgement import Judgement, Relief, find_relief, judge
from claude_task.model.forecast.workload import Agent, Workload
from claude_task.model.limits.pace import Pace
from claude_task.model.limits.purse import BILLED, is_plan
from claude_task.model.stop import Stop
from claude_task.model.task.phase import Transition
from claude_task.model.task.task import CostCounter, Request, Task
from claude_task.store.accounts import has_extra_usage
from claude_task.store.sessions import load_snapshot, load_watch, plugin_heard
lazy from claude_task.model.decision.recommendation import Recommendation, recommend

MOST_ALTERNATIVES = 3

type NoReading = Literal["no_plan_limits", "no_status_line"]


class Estimate(Struct, frozen=True):
    """The whole answer to a request."""

    request: Request
    judged: Judgement
    alternatives: list[Alternative]
    now: float
    session: str = ""
    no_reading: NoReading | None = None
    guessed_prices: list[str] = []
    unread_definitions: list[UserError] = []
    beside_open_task: bool = False  # a what-if from a terminal
    has_worsened: bool = False  # since it was shown, so a yes does not cover it
    pace: Pace | None = None
    relief: Relief | None = None
    can_park: bool = False
    attended: bool = True
    shows_dialogs: bool = True
    max_agents: int = 0
    parked_until: float | None = None
    is_extra_usage: bool = False  # and judged by the budgets alone
    budget_goes_in: str = ""  # the path of config.toml, the one time that a budget is suggested
    unsaved_in: str = ""  # the folder that could not be written

    @property
    def transition(self) -> Transition:
        """That its verdict makes a task take."""
        if self.judged.decision.proceed:
            return "fit"
        if self.judged.decision.verdict == "refuse":
            return "refuse"
        return "ask"

    @property
    def recommended(self) -> Recommendation | None:
        return recommend(self.judged.decision, self.now)

    @property
    def best_alternatives(self) -> list[Alternative]:
        return self.alternatives[:MOST_ALTERNATIVES]

    def as_stop(self, task: Task) -> Stop:
        """As it is shown. No question is due about it."""
        stop = self.judged.decision.as_stop("task", task.id, task.session, self.now)._replace(answer="later")
        if self.relief:
            return stop._replace(relief_at=self.relief.at)
        return stop

    @property
    def uses_fable(self) -> bool:
        """Fable has a weekly cap of its own, which Claude Code does not report."""
        return any(family_of(model) == "fable" for model in self.judged.workload.models)


def workload_for(books: Books, caller: Caller, request: Request, known_agents: Agents) -> Workload:
    conversation = _on_model(books, find_conversation(books, caller), request.model, known_agents)
    agents = _agents(request, known_agents, conversation.model)
    return Workload(conversation, request.turns, request.minutes, agents)


def make_estimate(
    books: Books, caller: Caller, request: Request, known_agents: Agents, beside_open_task: bool = False
) -> Estimate:
    workload = workload_for(books, caller, request, known_agents)
    conversation = workload.conversation
    forecaster = books.forecaster(caller.session, conversation)
    own_work = added(books.reservations.of_agents(caller.session, forecaster.tariff))
    if beside_open_task:
        own_work = books.reservations.of_session(caller.session, forecaster.tariff)
    situation = books.situation(caller, own_work)
    judged = judge(forecaster, situation, workload)
    choices = ModelChoices(known_agents.main_models(), known_agents.named_models(conversation.model))
    return Estimate(
        request=request,
        judged=judged,
        alternatives=alternatives(forecaster, situation, judged, choices),
        now=books.now,
        session=caller.session,
        no_reading=why_no_reading(books, caller.session),
        guessed_prices=[model for model in workload.models if books.prices[model].guessed],
        unread_definitions=_unread_definitions(workload.agents, known_agents),
        pace=pace_of(books, caller.session),
        relief=find_relief(forecaster, situation, judged),
        can_park=caller.is_claude
        and caller.attended
        and plugin_heard(books.home, caller.session) is not None,
        attended=caller.attended,
        max_agents=situation.max_agents,
        shows_dialogs=load_watch(books.home, caller.session).shows_dialogs,
        beside_open_task=beside_open_task,
        is_extra_usage=_is_extra_usage(books, caller.session),
        budget_goes_in=_suggest_a_budget(books, caller.session),
    )


def _is_extra_usage(books: Books, session: str) -> bool:
    metering = books.metering(session)
    is_past_its_plan = not metering.readings.keys() <= books.standings(session).keys()
    return is_past_its_plan and has_extra_usage(books.home, metering.account.id)


def _suggest_a_budget(books: Books, session: str) -> str:
    if books.budgets or books.board.told_of_budgets or books.purses.of_session(session) != BILLED:
        return ""
    books.board.told_of_budgets = True
    return books.home.config


def open_task(books: Books, caller: Caller, result: Estimate, task_id: str = "") -> Task:
    folder = caller.folder
    counter = None
    snapshot = load_snapshot(books.home, caller.session)
    if snapshot:
        folder = snapshot.folder or folder
        counter = CostCounter(snapshot.usd, snapshot.at)
    task = Task(
        id=task_id or os.urandom(8).hex(),
        session=caller.session,
        folder=folder,
        started_at=books.now,
        request=result.request,
        quote=result.judged.quote(),
        readings=books.metering(caller.session).readings,
        counter=counter,
        by_claude=caller.is_claude,
        had_a_key=caller.has_a_key,
        phase="asking",
        phase_at=books.now,
    ).after(result.transition, books.now)
    books.board.put(task)
    return task


def _on_model(
    books: Books, conversation: Conversation, model: str | None, known_agents: Agents
) -> Conversation:
    """Another model has no cache of this conversation, so switching to it writes the whole context again."""
    if not model:
        return conversation
    model = known_agents.settings.model_for(model)
    if model == family_of(conversation.model):
        return conversation
    if books.prices[model] == books.prices[conversation.model]:
        return conversation
    return conversation._replace(model=model, cold=True)


def _agents(request: Request, known_agents: Agents, parent_model: str) -> list[Agent]:
    agents = []
    for spec in request.agent_specs:
        agent_type, named_model = known_agents.parse(spec)
        agents.append(Agent(agent_type, known_agents.resolve(agent_type, named_model, parent_model).model))
    unstated = Agent()
    if known_agents.variable or known_agents.forced:
        unstated = Agent(model=known_agents.resolve("", "", parent_model).model)
    return agents + [unstated] * (request.agents - len(agents))


def _unread_definitions(agents: list[Agent], known_agents: Agents) -> list[UserError]:
    problems = []
    for agent in agents:
        if agent.type:
            definition = known_agents.definitions.get(agent.type)
            if definition and definition.problem:
                problems.append(definition.problem)
    return problems


def why_no_reading(books: Books, session: str) -> NoReading | None:
    if books.standings(session):
        return None
    snapshot = load_snapshot(books.home, session)
    if not is_plan(books.purses.of_session(session)) or (snapshot and snapshot.usd and not snapshot.sent):
        return "no_plan_limits"
    return "no_status_line"
