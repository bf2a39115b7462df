"""An open task: what was declared, what was quoted, and what has happened since."""

from typing import Literal, NamedTuple

from claude_task.model.cost.load import Cost
from claude_task.model.limits.readings import Readings
from claude_task.model.task.record import Record

Verdict = Literal["ok", "unknown", "confirm", "refuse"]  # mildest first
PauseReason = Literal["stop", "question", "agents", "limit", "interrupt"]


class Request(Record, frozen=True):
    """What was declared before the work."""

    description: str
    minutes: float | None = None
    turns: int | None = None
    agents: int = 0  # in all; those beyond `agent_specs` are of no stated type
    agent_specs: list[str] = []  # TYPE or TYPE:MODEL
    model: str | None = None


class Quote(Record, frozen=True):
    """The part of an estimate that a task keeps, to be measured against."""

    verdict: Verdict
    proceed: bool
    model: str
    effort: str
    context: float
    turns: float  # after correction
    usd: float
    usd_high: float
    agents_usd: float
    load: float
    spread: float  # see `Forecast`
    points: dict[str, float]

    @property
    def cost(self) -> Cost:
        return Cost(self.usd, self.load)


class Pause(Record, frozen=True):
    at: float
    reason: PauseReason
    resumed_at: float | None = None
    by_human: bool = False


class CostCounter(NamedTuple):
    """The client's own count of a session's dollars, and when it was read."""

    usd: float
    at: float


class Task(Record, frozen=True):
    id: str
    session: str
    folder: str
    started_at: float
    request: Request
    quote: Quote
    readings: Readings  # at the start
    counter: CostCounter | None  # at the start
    approved: Verdict | None = None
    launched: int = 0  # subagents that have passed the gate
    pauses: list[Pause] = []

    @property
    def may_start(self) -> bool:
        return self.quote.proceed or self.approved is not None

    @property
    def is_paused(self) -> bool:
        """While its agents run, a task is still spending."""
        return self.pause is not None and self.pause.reason != "agents"

    @property
    def pause(self) -> Pause | None:
        """The one that it is in now."""
        if self.pauses and self.pauses[-1].resumed_at is None:
            return self.pauses[-1]
        return None
