"""A stop, an interrupt or a limit only pauses a task; the next prompt resumes it."""

from msgspec.structs import replace

from claude_task.client.events import Interrupt, LimitHit, Stop
from claude_task.model.task.lifecycle import is_under_way, last_activity
from claude_task.model.task.task import Pause, PauseReason, Task
from claude_task.store.sessions import ended_at
from claude_task.tasks.books import Books
from claude_task.tasks.measuring import measure


def pause(books: Books, event: Stop | Interrupt | LimitHit) -> None:
    task = books.board.tasks.get(event.session)
    if task is None:
        return
    if isinstance(event, Interrupt):  # no stop follows, so no waiter would start
        task = replace(task, parked=None)
    pauses = list(task.pauses)
    if task.pause:
        pauses.pop()
    pauses.append(Pause(books.now, _reason(books, task, event)))
    task = replace(task, pauses=pauses)
    books.board.put(task)
    if isinstance(event, LimitHit):
        _record_if_a_miss(books, task)


def resume(books: Books, task: Task, by_human: bool) -> Task:
    closed_at = ended_at(books.home, task.session)
    if not task.pause and closed_at > last_activity(task, books.ledger.task(task)):
        # The client was closed in the middle of a turn.
        task = replace(task, pauses=[*task.pauses, Pause(closed_at, "interrupt")])
    task = task.resumed(books.now, by_human)
    books.board.put(task)
    return task


def _reason(books: Books, task: Task, event: Stop | Interrupt | LimitHit) -> PauseReason:
    if isinstance(event, LimitHit):
        return "limit"
    if isinstance(event, Interrupt):
        return "interrupt"
    if task.parked:
        return "parked"
    if event.running:
        return "agents"
    if not is_under_way(task, books.ledger.task(task)):
        return "question"
    return "stop"


def _record_if_a_miss(books: Books, task: Task) -> None:
    """The task may wait days for its reset, and other sessions should learn from the miss meanwhile."""
    outcome = measure(books, task, "limit", books.now)
    if outcome.lesson.overran:
        books.workspace.record(outcome)
