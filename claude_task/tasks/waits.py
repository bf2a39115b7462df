"""When a wait may begin. Holding Claude by accident is worse than any cut-off."""

from msgspec.structs import replace

from claude_task.books.books import Books
from claude_task.client.environment import Caller
from claude_task.client.wiring.entries import has_waiter
from claude_task.model.task.task import Parked, Task

LONGEST_UNATTENDED_WAIT = 600  # a bare `claude -p` stays running for as long as it waits


def obstacle_to_waiting(books: Books, caller: Caller, until: float) -> str:
    """The catalogue's key for why the session cannot wait until then. Empty if it can."""
    standings = books.standings(caller.session).values()
    if not any(standing.is_fresh(books.now) for standing in standings):
        return "error.wait_stale"
    if not caller.attended and until - books.now > LONGEST_UNATTENDED_WAIT:
        return "error.wait_headless"
    if not has_waiter(books.home.claude):
        return "error.wait_unwired"
    return ""


def park(books: Books, task: Task, until: float) -> None:
    books.board.put(replace(task, parked=Parked(books.now, until), to_ask=False))
