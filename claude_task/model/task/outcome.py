"""A settled task: one line of history."""

from typing import Literal

from claude_task.model.task.record import Record
from claude_task.model.task.task import Quote, Request

Ending = Literal["done", "replaced", "idle", "session_end"]


class TurnSize(Record, frozen=True):
    """The mean tokens of a main turn, apart from re-reading the context."""

    new: float
    output: float
    context: float  # at the first of those turns


class AgentRun(Record, frozen=True):
    type: str
    model: str  # empty when it ran on the main conversation's
    new: float
    cache_read: float
    output: float
    report: float
    turns: int


class Actual(Record, frozen=True):
    turns: int | None  # None when there was no transcript to count them in
    agents: int | None
    minutes: float
    usd: float | None
    agents_usd: float = 0
    rise: dict[str, float] = {}  # of the meter, whoever caused it
    points: dict[str, float] = {}  # the task's own share


class Lesson(Record, frozen=True):
    """What a task may teach. A term that it did not use, or did not finish, is left out."""

    turn: TurnSize | None = None
    agents: list[AgentRun] = []
    workflow_sizes: list[int] = []
    complete: bool = False  # its turn count is that of the declared work, no more and no less
    as_priced: bool = False  # it ran on the model that the estimate assumed


class Outcome(Record, frozen=True):
    id: str
    session: str
    folder: str
    started_at: float
    ended_at: float
    ending: Ending
    request: Request
    quote: Quote
    actual: Actual
    lesson: Lesson
