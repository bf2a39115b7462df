"""Everything in progress, across sessions. It changes only under the lock."""

from msgspec import Struct

from claude_task.model.cost.load import Cost
from claude_task.model.limits.purse import Purse
from claude_task.model.limits.rules import Lifts
from claude_task.model.task.outcome import Outcome
from claude_task.model.task.record import Record
from claude_task.model.task.task import Approval, Shown, Task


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


class WorkflowRun(Record, frozen=True):
    session: str
    call: str = ""  # of the Workflow tool, which started or resumed it
    judged_at: float = 0  # its latest agent; a hold begins then
    held_until: float = 0  # its agents queue until then, or until the user says otherwise
    asked: Shown | None = None  # the question that is on screen
    approved: Shown | None = None
    can_ask: bool = True
    is_stopped: bool = False
    words: str = ""  # what the user typed in place of a choice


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
    """Each collection is changed in one file, which `tests/test_architecture.py` checks."""

    tasks: dict[str, Task] = {}  # by session; changed here
    settled: list[Settled] = []  # tasks/settlement.py
    launches: list[Launch] = []  # books/reservations.py, with the next three
    remainders: dict[str, Remainder] = {}  # by session
    denied: list[Launch] = []
    passes: list[Launch] = []  # denied launches that the user then approved
    approvals: dict[Purse, dict[str, Approval]] = {}  # by purse and limit; stops/approval.py
    workflows: dict[str, WorkflowRun] = {}  # by the run's id; stops/workflows.py
    lifts: Lifts = {}  # tasks/lifting.py
    told_of_budgets: bool = False
    pace_told_at: dict[Purse, float] = {}  # books/pace.py
    tidied_at: float = 0

    def provisional(self, session: str) -> list[Settled]:
        """The session's task, if it settled by itself."""
        return [entry for entry in self.settled if entry.task.session == session and entry.is_provisional]

    def put(self, task: Task) -> None:
        self.tasks[task.session] = task

    def take_off(self, task: Task) -> None:
        del self.tasks[task.session]
