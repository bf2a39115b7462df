"""`status`: the limits now, the open tasks, and what has been learned."""

from msgspec import Struct
from msgspec.structs import replace

from claude_task.client.environment import Caller
from claude_task.model.cost.load import Cost
from claude_task.model.forecast.forecaster import Agent, Conversation
from claude_task.model.forecast.habits import TYPICAL_TURNS, Habits
from claude_task.model.limits.standing import Standing
from claude_task.model.task.records import Task
from claude_task.store.home import Home
from claude_task.tasks.opening import viewed
from claude_task.tasks.sessions import find_conversation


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
    conversation = replace(find_conversation(workspace, caller), fast=False)
    forecaster = workspace.forecaster(caller.session, conversation)
    return Status(
        now=now,
        standings=workspace.metered.standings,
        tasks=list(workspace.board.tasks.values()),
        habits=forecaster.habits,
        conversation=conversation,
        turn=forecaster.turns(conversation, 1),
        agent=forecaster.agent(conversation, Agent(), TYPICAL_TURNS),
    )
