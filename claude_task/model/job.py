"""A job: a command that `claude-task-run` starts when it fits, and holds at the limit."""

from collections.abc import Iterable
from typing import NamedTuple

from claude_task.model.limits.limit import Limit, shortest

SESSION_PREFIX = "job-"
EMPTY_WINDOW = 5  # hundredths of a limit; waiting for a reset would gain next to nothing


class Job(NamedTuple):
    id: str  # when it arrived, in nanoseconds, and its runner's process
    description: str
    minutes: float | None
    turns: int | None
    model: str | None
    reserve: float  # points of the plan's shortest window to leave
    longest_wait: float  # seconds
    folder: str = ""
    is_bare: bool = False  # its command is known to load no hook and no plugin

    @property
    def session(self) -> str:
        """On the board, a job is one session that stands for all those that its command starts."""
        return SESSION_PREFIX + self.id

    @property
    def arrived_at(self) -> float:
        return int(self.id.partition("-")[0]) / 1e9

    def reserve_of(self, limit: Limit, among: Iterable[Limit]) -> float:
        window = shortest(among)
        if window and limit.name == window.name:
            return self.reserve
        return 0


def job_behind(session: str) -> str:
    """The id of the job that `session` stands for. Empty for a real session."""
    if session.startswith(SESSION_PREFIX):
        return session.removeprefix(SESSION_PREFIX)
    return ""
