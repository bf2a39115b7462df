"""The fan-out gate: reserves each launch's cost, and denies one that would pass a limit."""

from typing import NamedTuple

from msgspec.structs import replace

from claude_task.client.agents import Agents
from claude_task.client.environment import Caller
from claude_task.client.events import WORKFLOW, Event
from claude_task.model.cost.prices import FAMILIES
from claude_task.model.decision.verdict import Demand, Projection, Range, judge
from claude_task.model.forecast.forecaster import Agent
from claude_task.model.forecast.habits import TYPICAL_TURNS
from claude_task.model.task.records import Board, Launch
from claude_task.tasks import reservations
from claude_task.tasks.sessions import find_conversation
from claude_task.tasks.workspace import Workspace

MOST_DENIALS = 200


class Denial(NamedTuple):
    window: Projection
    running: int
    fitting_model: str | None


def admit(workspace: Workspace, event: Event) -> Denial | None:
    board, task = workspace.board, workspace.board.tasks.get(event.session)
    release(board, event)  # the same call may be delivered twice
    scales = _Scales(workspace, event)
    loads = scales.loads(event.launch_model)
    declared = task is not None and task.launched + len(loads) <= task.request.agents
    launch = Launch(event.call, event.session, workspace.now, event.agent_type, loads, declared)
    refusal = scales.refusal(loads)
    if refusal and not (task and task.approved == "refuse") and not _use_pass(board, launch):
        board.denied = [*board.denied, launch][-MOST_DENIALS:]
        return Denial(refusal, len(scales.reserved), scales.fitting_model())
    board.launches.append(launch)
    if task:
        board.tasks[event.session] = replace(task, launched=task.launched + len(loads))
    return None


def bind(board: Board, event: Event) -> None:
    """Learn which agent a reservation is for.

    An agent's start names no call, so it gives only a guess. The call's result, before or after, settles it.
    """
    own = {n: launch for n, launch in enumerate(board.launches) if launch.session == event.session}
    holder = next((n for n, launch in own.items() if launch.agent == event.agent), None)
    if event.kind == "launched":
        place = next((n for n, launch in own.items() if launch.id == event.call), None)
    else:
        free = (n for n, launch in own.items() if not launch.agent and launch.type == event.agent_type)
        place = next(free, None) if holder is None else None
    if place is not None:
        if holder is not None:
            board.launches[holder] = replace(own[holder], agent=own[place].agent)
        board.launches[place] = replace(own[place], agent=event.agent)


def release(board: Board, event: Event) -> None:
    def is_over(launch: Launch) -> bool:
        if event.kind == "stop":  # it lists all that still runs, which mends any end that went unannounced
            return launch.agent not in event.running
        if event.kind == "agent_end":
            return bool(launch.agent) and launch.agent == event.agent
        return bool(launch.id) and launch.id == event.call

    board.launches = [
        launch for launch in board.launches if launch.session != event.session or not is_over(launch)
    ]


class _Scales:
    """Weighs one launch, on any model, against what is already running."""

    def __init__(self, workspace: Workspace, event: Event) -> None:
        self.reserved = reservations.reserved(workspace, event.session)
        self._event, self._known = event, Agents(workspace.home.claude, event.folder)
        self._talk = find_conversation(workspace, Caller(event.folder, event.session, is_claude=True))
        self._forecaster = workspace.forecaster(event.session, self._talk)
        situation = reservations.situation(workspace, reservations.elsewhere(workspace, event.session))
        # Only a fresh reading can deny: an old one would stay, since only a request refreshes it.
        fresh = {name: found for name, found in situation.standings.items() if found.is_fresh(workspace.now)}
        self._situation = replace(situation, standings=fresh)

    def loads(self, named_model: str) -> list[float]:
        kind, parent = self._event.agent_type, self._event.model or self._talk.model
        model = self._known.resolve(kind, "" if kind == WORKFLOW else named_model, parent).model
        load = self._forecaster.agent(self._talk, Agent(kind, model), TYPICAL_TURNS).load
        return [load] * (self._forecaster.habits.workflow_agents if kind == WORKFLOW else 1)

    def refusal(self, loads: list[float]) -> Projection | None:
        loads, situation = loads + self.reserved, self._situation
        reach = {
            name: self._forecaster.agent_reach(loads, standing.resets_at - situation.now)
            for name, standing in situation.standings.items()
        }
        decision = judge(situation, Demand(Range(sum(loads), self._forecaster.bad_case(loads)), reach))
        return next((window for window in decision.windows.values() if window.verdict == "refuse"), None)

    def fitting_model(self) -> str | None:
        """The most capable family on which the launch would pass."""
        return next((family for family in reversed(FAMILIES) if not self.refusal(self.loads(family))), None)


def _use_pass(board: Board, launch: Launch) -> bool:
    for granted in board.passes:
        if (granted.session, granted.type) == (launch.session, launch.type):
            board.passes.remove(granted)
            return True
    return False
