"""An open task: what was declared, what was quoted, and what has happened since."""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from claude_task.model.cost.cost import Cost
from claude_task.model.limits.limit import WINDOWS
from claude_task.model.limits.readings import Readings
from claude_task.model.stop import Verdict
from claude_task.model.task.phase import TRANSITIONS, Phase, Transition, state_of
from claude_task.model.task.record import Amount, AtLeastOne, Positive, Record, Tally, Time

type PauseReason = Literal["stop", "question", "agents", "limit", "interrupt", "parked"]


class Request(Record, frozen=True):
    """What was declared before the work."""

    description: str
    minutes: Positive | None = None
    turns: AtLeastOne | None = None
    agents: Tally = 0  # in all; those beyond `agent_specs` are of no stated type
    agent_specs: list[str] = []  # TYPE or TYPE:MODEL
    model: str | None = None


class Quote(Record, frozen=True):
    """The part of an estimate that a task keeps, to be measured against."""

    verdict: Verdict
    proceed: bool
    model: str
    effort: str
    context: Amount
    turns: Positive  # after correction
    usd: Positive
    usd_high: Positive
    agents_usd: Amount
    load: Amount
    spread: Positive  # see `Forecast`
    points: dict[str, Amount]
    look_turns: Tally = 0  # see `Conversation`
    look_tokens: Amount = 0

    def __post_init__(self) -> None:
        if self.agents_usd >= self.usd or not set(self.points) <= set(WINDOWS):
            raise ValueError("an impossible quote")

    @property
    def context_at_prompt(self) -> float:
        return self.context - self.look_tokens

    @property
    def agents_usd_high(self) -> float:
        return self.agents_usd * self.usd_high / self.usd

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
    started_at: Time
    request: Request
    quote: Quote
    readings: Readings  # at the start
    counter: CostCounter | None  # at the start
    phase: Phase
    phase_at: Time
    by_claude: bool = True  # and not from a terminal
    had_a_key: bool = False  # so its purse says nothing of a later run that has none
    launched: int = 0  # subagents that have passed the gate
    launched_usd: float = 0  # what they were expected to cost
    pauses: list[Pause] = []
    was_rejected: bool = False  # at a limit, though the request was sent again

    @property
    def may_start(self) -> bool:
        return self.phase == "running"

    @property
    def is_under_way(self) -> bool:
        return state_of(self.phase) == "running"

    def after(self, transition: Transition, now: float) -> Task:
        return replace(self, phase=TRANSITIONS[self.phase][transition], phase_at=now)

    def paused(self, now: float, reason: PauseReason) -> Task:
        """It takes the place of a pause that has not ended."""
        ended = [pause for pause in self.pauses if pause.resumed_at is not None]
        return replace(self, pauses=[*ended, Pause(now, reason)])

    def resumed(self, now: float, by_human: bool = False) -> Task:
        if self.pause is None:
            return self
        ended = replace(self.pause, resumed_at=now, by_human=by_human)
        return replace(self, pauses=[*self.pauses[:-1], ended])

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
