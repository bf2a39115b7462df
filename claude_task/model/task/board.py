"""Everything in progress, across sessions. It changes only under the lock."""

from msgspec import Struct

from claude_task.model.cost.load import Cost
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


class Approval(Record, frozen=True):
    """A yes to a `confirm`, which holds for later tasks too."""

    resets_at: float
    up_to: float


class Settled(Record, frozen=True):
    """A task that has just settled, kept until its last rows have had time to reach the disk."""

    task: Task
    outcome: Outcome
    at: float


class Board(Struct, forbid_unknown_fields=True):
    """Each collection is changed in one file, which `tests/test_architecture.py` checks."""

    tasks: dict[str, Task] = {}  # by session; changed here
    settled: list[Settled] = []  # tasks/settling.py
    launches: list[Launch] = []  # tasks/reservations.py, with the next two
    denied: list[Launch] = []
    passes: list[Launch] = []  # denied launches that the user then approved
    approvals: dict[str, Approval] = {}  # by limit; tasks/approving.py
    tidied_at: float = 0

    def put(self, task: Task) -> None:
        self.tasks[task.session] = task

    def take_off(self, task: Task) -> None:
        del self.tasks[task.session]
