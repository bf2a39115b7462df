"""Tasks, from the request to the line that history keeps."""

from typing import Literal

from msgspec import Struct, field

from claude_task.model.limits.readings import Limits

Verdict = Literal["ok", "unknown", "confirm", "refuse"]
Ending = Literal["done", "replaced", "idle", "session_end"]
PauseReason = Literal["stop", "question", "agents", "limit", "interrupt"]


class Request(Struct, frozen=True):
    """What was declared before the work."""

    description: str
    minutes: float | None = None
    turns: int | None = None
    agents: int = 0  # in all; those beyond `agent_specs` are of no stated type
    agent_specs: list[str] = []  # TYPE or TYPE:MODEL
    model: str | None = None


class Quote(Struct, frozen=True):
    """What was said before the work."""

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


class Pause(Struct, frozen=True):
    at: float
    reason: PauseReason
    resumed_at: float | None = None
    by_human: bool = False


class Task(Struct, frozen=True):
    """An open task."""

    id: str
    session: str
    folder: str
    started_at: float
    request: Request
    quote: Quote = field(name="estimate")
    readings: Limits
    billed: tuple[float, float] | None  # the session's dollar counter at the start, and when it was read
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
        return self.pauses[-1] if self.pauses and self.pauses[-1].resumed_at is None else None


class TurnSize(Struct, frozen=True):
    """The mean tokens of a main turn, apart from re-reading the context."""

    new: float
    output: float
    context: float  # at the first of those turns


class AgentRun(Struct, frozen=True):
    type: str
    model: str  # empty when it ran on the main conversation's
    new: float
    cache_read: float
    output: float
    report: float
    turns: int


class Actual(Struct, frozen=True):
    turns: int | None  # None when there was no transcript to count them in
    agents: int | None
    minutes: float
    usd: float | None
    agents_usd: float = 0
    rise: dict[str, float] = {}  # of the meter, whoever caused it
    points: dict[str, float] = {}  # the task's own share


class Lesson(Struct, frozen=True):
    """What a task may teach. A term that it did not use, or did not finish, is left out."""

    turn: TurnSize | None = None
    agents: list[AgentRun] = []
    workflow_sizes: list[int] = []
    complete: bool = False  # its turn count is that of the declared work, no more and no less
    as_priced: bool = False  # it ran on the model that the estimate assumed


class Outcome(Struct, frozen=True):
    """A settled task: one line of history."""

    id: str
    session: str
    folder: str
    started_at: float
    ended_at: float
    ending: Ending
    request: Request
    quote: Quote = field(name="estimate")
    actual: Actual
    lesson: Lesson


class Launch(Struct, frozen=True):
    """A reservation for a subagent or a workflow."""

    id: str  # of the tool call
    session: str
    at: float
    type: str
    loads: list[float]  # expected, for each agent
    declared: bool = False
    agent: str = ""  # the client's id for it, once known


class Approval(Struct, frozen=True):
    resets_at: float
    up_to: float


class Settled(Struct, frozen=True):
    """A task that has just settled, kept until its last rows have had time to reach the disk."""

    task: Task
    outcome: Outcome
    at: float


class Board(Struct):
    """Everything in progress, across sessions. Changed only under the lock."""

    tasks: dict[str, Task] = {}  # by session
    settled: list[Settled] = []
    launches: list[Launch] = []
    denied: list[Launch] = []
    passes: list[Launch] = []  # denied launches that the user then approved
    approvals: dict[str, Approval] = {}  # by window
    tidied_at: float = 0
