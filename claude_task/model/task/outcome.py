"""A settled task: one line of history."""

from typing import Literal

from claude_task.model.limits.limit import WINDOWS
from claude_task.model.limits.purse import Purse
from claude_task.model.task.record import Amount, AtLeastOne, Record, Tally, Time
from claude_task.model.task.task import Quote, Request

type Ending = Literal["done", "replaced", "idle", "session_end", "limit", "failed", "not_started"]
type Fate = Literal["finished", "cut_off", "failed", "replaced", "left", "not_started"]


class TurnSize(Record, frozen=True):
    """The mean tokens of a main turn, apart from re-reading the context."""

    new: Amount
    output: Amount
    context: Amount  # at the first of those turns


class AgentRun(Record, frozen=True):
    type: str
    model: str  # empty when it ran on the main conversation's
    new: Amount
    cache_read: Amount
    output: Amount
    report: Amount
    turns: AtLeastOne


class Actual(Record, frozen=True):
    turns: Tally | None  # None when there was no transcript to count them in
    agents: Tally | None
    minutes: Amount
    usd: Amount | None
    agents_usd: Amount = 0
    rise: dict[str, Amount] = {}  # of the meter, whoever caused it
    points: dict[str, Amount] = {}  # the task's own share
    load: Amount = 0
    billed_usd: Amount = 0  # the part of `usd` that no plan paid for
    purse: Purse | None = None  # that most of it spent from, unless a key decided that
    cut_off: bool = False  # a limit stopped it at some point

    def __post_init__(self) -> None:
        if not set(self.rise | self.points) <= set(WINDOWS):
            raise ValueError("an unknown window")


class Lesson(Record, frozen=True):
    """What a task may teach. A term that it did not use, or did not finish, is left out."""

    turn: TurnSize | None = None
    agents: list[AgentRun] = []
    workflow_sizes: list[AtLeastOne] = []
    complete: bool = False  # its turn count is that of the declared work, no more and no less
    as_priced: bool = False  # it ran on the model that the estimate assumed
    overran: bool = False  # it passed its bad case, finished or not


class Outcome(Record, frozen=True):
    id: str
    session: str
    folder: str
    started_at: Time
    ended_at: Time
    ending: Ending
    request: Request
    quote: Quote
    actual: Actual
    lesson: Lesson

    @property
    def guessed_turns(self) -> float:
        """As declared, or else as worked out from the minutes."""
        return self.request.turns or self.quote.turns

    @property
    def fate(self) -> Fate:
        if self.actual.cut_off:
            return "cut_off"
        if self.ending == "failed" or self.ending == "not_started":
            return self.ending
        if self.lesson.complete or (self.ending == "done" and self.actual.turns is None):
            return "finished"
        if self.ending == "replaced":
            return "replaced"
        return "left"

    @property
    def bad_case_held(self) -> bool | None:
        """None if that cannot be known: it was broken off while still under its bad case."""
        if self.lesson.overran:
            return False
        if self.lesson.complete and self.actual.usd:
            return self.actual.usd <= self.quote.usd_high
        return None
