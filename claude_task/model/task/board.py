"""Everything in progress, across sessions. It changes only under the lock."""

from msgspec import Struct

from claude_task.model.cost.cost import Cost
from claude_task.model.limits.purse import Purse
from claude_task.model.stop import Grant, Stop
from claude_task.model.task.outcome import Outcome
from claude_task.model.task.record import Record
from claude_task.model.task.task import Task


class Launch(Record, frozen=True):
    """A subagent or a workflow that has come to the gate."""

    id: str  # of the tool call
    session: str
    at: float
    type: str
    costs: list[Cost]  # expected, for each agent
    declared: bool = False  # the task's quote includes it
    agent: str = ""  # the client's id for it, once known
    workflow: str = ""  # the run that it is an agent of
    is_measured: bool = False  # priced from the finished agents of that run


class Remainder(Record, frozen=True):
    """What work that has outrun its estimate, or has none, is likely still to spend."""

    at: float
    cost: Cost


class Parked(Record, frozen=True):
    """A task that waits for a reset, beside whatever its session does meanwhile."""

    task: Task
    until: float
    woken_at: float = 0  # it is kept until its prompt is seen to have arrived
    put_off_at: float = 0  # the user was asked whether it is still wanted, and did not say
    moved_to: float = 0  # by `queue first`

    @property
    def place(self) -> float:
        """In the queue: the time that it is treated as having been parked at."""
        return self.moved_to or self.task.phase_at


class Settled(Record, frozen=True):
    """A task that has settled, kept while rows may still reach the disk or its session may go on."""

    task: Task
    outcome: Outcome
    at: float
    in_history: bool = True  # not so if it never began
    is_amended: bool = False  # no more rows are waited for

    @property
    def is_provisional(self) -> bool:
        return self.outcome.ending in ("idle", "session_end")


class Board(Struct, forbid_unknown_fields=True):
    """Each collection is changed in one place, which `tests/test_architecture.py` checks."""

    tasks: dict[str, Task] = {}  # the open ones, by session; tasks/
    settled: list[Settled] = []  # tasks/settlement.py
    launches: list[Launch] = []  # books/reservations.py, with the next
    remainders: dict[str, Remainder] = {}  # by session
    parked: list[Parked] = []  # in the order that they start; stops/parking.py
    stops: list[Stop] = []  # stops/register.py, with the next
    grants: list[Grant] = []
    told_of_budgets: bool = False
    pace_told_at: dict[Purse, float] = {}  # books/pace.py
    tidied_at: float = 0

    def provisional(self, session: str) -> list[Settled]:
        """The session's task, if it settled by itself."""
        return [entry for entry in self.settled if entry.task.session == session and entry.is_provisional]

    def waiting(self) -> list[Parked]:
        return [parked for parked in self.parked if not parked.woken_at]

    def put(self, task: Task) -> None:
        self.tasks[task.session] = task

    def take_off(self, task: Task) -> None:
        del self.tasks[task.session]
