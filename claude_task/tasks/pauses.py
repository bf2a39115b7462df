"""A stop, an interrupt or a limit only pauses a task; the next prompt resumes it."""

from msgspec.structs import replace

from claude_task.books.books import Books
from claude_task.client.protocol.events import Interrupt, LimitHit, Stop
from claude_task.model.task.lifecycle import is_under_way, last_activity, was_left
from claude_task.model.task.task import Pause, PauseReason, Task
from claude_task.store.sessions import ended_at
from claude_task.tasks.outcome import measure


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


def take_in_prompts(books: Books) -> None:
    """Resume each task as of the prompt that left a mark."""
    for mark in books.workspace.take_prompts():
        task = books.board.tasks.get(mark.session)
        if task is None or mark.at < task.started_at or (task.pause and mark.at < task.pause.at):
            continue
        if not was_left(task, books.ledger.task(task, mark.at), mark.at):
            resume(books, task, mark.by_human, mark.at)


def resume(books: Books, task: Task, by_human: bool, at: float) -> Task:
    closed_at = ended_at(books.home, task.session)
    if not task.pause and last_activity(task, books.ledger.task(task, at)) < closed_at <= at:
        # The client was closed in the middle of a turn.
        task = replace(task, pauses=[*task.pauses, Pause(closed_at, "interrupt")])
    task = task.resumed(at, by_human)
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
