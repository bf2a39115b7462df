"""The estimate: prices a request, judges it, and opens the session's task."""

import os
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from claude_task.client.agents import Agents
from claude_task.client.environment import Caller
from claude_task.errors import UserError
from claude_task.model.config import Config
from claude_task.model.cost.prices import family_of
from claude_task.model.decision.alternatives import Alternative, alternatives
from claude_task.model.decision.judged_plan import JudgedPlan, judge_plan
from claude_task.model.forecast.forecaster import Agent, Conversation, Plan
from claude_task.model.task.lifecycle import replaced_at
from claude_task.model.task.records import Request, Task
from claude_task.store import live
from claude_task.store.home import Home
from claude_task.tasks import reservations, sessions
from claude_task.tasks.opening import opened
from claude_task.tasks.settling import settle
from claude_task.tasks.workspace import Workspace

NoReading = Literal["no_plan_limits", "no_status_line"]


class Estimate(Struct, frozen=True):
    request: Request
    judged: JudgedPlan
    alternatives: list[Alternative]
    now: float
    config: Config
    session: str = ""
    no_reading: NoReading | None = None
    guessed_prices: list[str] = []
    unread_definitions: list[UserError] = []
    unsaved_in: str = ""  # the folder that could not be written


def estimate(home: Home, caller: Caller, request: Request, now: float, dry_run: bool = False) -> Estimate:
    known = Agents(home.claude, caller.folder)
    for spec in request.agent_specs:  # bad input is refused before anything is written
        known.parse(spec)
    with opened(home, now, must_save=False) as workspace:
        caller = caller._replace(session=sessions.find_session(workspace, caller))
        opens = caller.session and not dry_run
        if opens and (earlier := workspace.board.tasks.get(caller.session)):
            settle(workspace, earlier, "replaced", replaced_at(earlier, workspace.work(earlier), now))
        reply = reply_to(workspace, caller, request, known)
        if opens:
            open_task(workspace, caller, reply)
    return replace(reply, unsaved_in=home.state) if opens and workspace.save_error else reply


def reply_to(workspace: Workspace, caller: Caller, request: Request, known: Agents) -> Estimate:
    conversation = _conversation(workspace, caller, request.model)
    plan = Plan(conversation, request.turns, request.minutes, _agents(request, known, conversation.model))
    others = reservations.elsewhere(workspace, caller.session) + sum(
        reservations.reserved(workspace, caller.session)
    )
    situation = reservations.situation(workspace, others, caller.attended)
    forecaster = workspace.forecaster(caller.session, conversation)
    judged = judge_plan(forecaster, situation, plan)
    models = {conversation.model, *(agent.model for agent in plan.agents if agent.model)}
    definitions = [known.definitions.get(agent.type) for agent in plan.agents if agent.type]
    return Estimate(
        request=request,
        judged=judged,
        alternatives=alternatives(forecaster, situation, judged),
        now=workspace.now,
        config=workspace.config,
        session=caller.session,
        no_reading=None if workspace.limits else _why_no_reading(workspace, caller.session),
        guessed_prices=sorted(model for model in models if workspace.prices[model].guessed),
        unread_definitions=[
            definition.problem for definition in definitions if definition and definition.problem
        ],
    )


def open_task(workspace: Workspace, caller: Caller, reply: Estimate) -> Task:
    board, snapshot = workspace.board, live.load_snapshot(workspace.home, caller.session)
    board.denied = [launch for launch in board.denied if launch.session != caller.session]
    board.tasks[caller.session] = Task(
        id=os.urandom(8).hex(),
        session=caller.session,
        folder=(snapshot and snapshot.folder) or caller.folder,
        started_at=workspace.now,
        request=reply.request,
        quote=reply.judged.record(),
        readings=workspace.limits,
        billed=(snapshot.usd, snapshot.at) if snapshot else None,
    )
    return board.tasks[caller.session]


def _conversation(workspace: Workspace, caller: Caller, what_if: str | None) -> Conversation:
    """Another model has no cache of this conversation, so switching to it writes the whole context again."""
    conversation = sessions.find_conversation(workspace, caller)
    if (
        not what_if
        or what_if == family_of(conversation.model)
        or workspace.prices[what_if] == workspace.prices[conversation.model]
    ):
        return conversation
    return replace(conversation, model=what_if, cold=True)


def _agents(request: Request, known: Agents, parent: str) -> list[Agent]:
    specs = map(known.parse, request.agent_specs)
    agents = [Agent(kind, known.resolve(kind, model, parent).model) for kind, model in specs]
    unstated = Agent(model=known.resolve("", "", parent).model if known.variable else "")
    return agents + [unstated] * (request.agents - len(agents))


def _why_no_reading(workspace: Workspace, session: str) -> NoReading:
    snapshot = live.load_snapshot(workspace.home, session)
    return "no_plan_limits" if snapshot and snapshot.usd else "no_status_line"
