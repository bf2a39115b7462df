"""`status`: the limits now, the open tasks, and what has been learned."""

from msgspec import Struct
from msgspec.structs import replace

from claude_task.client.environment import Caller
from claude_task.model.forecast import Agent, Conversation
from claude_task.model.habits import TYPICAL_TURNS, Habits
from claude_task.model.load import Cost
from claude_task.model.records import Task
from claude_task.model.standing import Standing
from claude_task.store.home import Home
from claude_task.tasks.opening import viewed
from claude_task.tasks.sessions import conversation


class Status(Struct, frozen=True):
    now: float
    standings: dict[str, Standing]
    tasks: list[Task]
    habits: Habits
    conversation: Conversation  # that the prices are for
    turn: Cost
    agent: Cost

    def points_per_usd(self, window: str) -> float | None:
        """For a turn of this conversation. The meter does not follow list price, so other work differs."""
        standing = self.standings.get(window)
        return standing.rate * self.turn.load / self.turn.usd if standing and standing.rate else None


def status(home: Home, caller: Caller, now: float) -> Status:
    workspace = viewed(home, now)
    talk = replace(conversation(workspace, caller), fast=False)
    forecaster = workspace.forecaster(caller.session, talk)
    return Status(
        now=now,
        standings=workspace.metered.standings,
        tasks=list(workspace.board.tasks.values()),
        habits=forecaster.habits,
        conversation=talk,
        turn=forecaster.turns(talk, 1),
        agent=forecaster.agent(talk, Agent(), TYPICAL_TURNS),
    )
