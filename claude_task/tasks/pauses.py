"""A stop, an interrupt or a limit only pauses a task; the next prompt resumes it."""

from msgspec.structs import replace

from claude_task.books.books import Books
from claude_task.client.protocol.events import Interrupt, LimitHit, TurnEnd
from claude_task.model.task.lifecycle import last_activity, was_left
from claude_task.model.task.task import PauseReason, Task
from claude_task.store.sessions import ended_at
from claude_task.tasks.outcome import measure


def pause(books: Books, event: TurnEnd | Interrupt | LimitHit) -> None:
    task = books.board.tasks.get(event.session)
    if task is None:
        return
    task = task.paused(books.now, _reason(task, event))
    books.board.put(task)
    if isinstance(event, LimitHit):
        _record_if_a_miss(books, task)


def note_rejection(books: Books, session: str) -> None:
    """The request will be sent again, so the task goes on."""
    if session in books.board.tasks:
        books.board.put(replace(books.board.tasks[session], was_rejected=True))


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
        task = task.paused(closed_at, "interrupt")
    task = task.resumed(at, by_human)
    books.board.put(task)
    return task


def _reason(task: Task, event: TurnEnd | Interrupt | LimitHit) -> PauseReason:
    if isinstance(event, LimitHit):
        return "limit"
    if isinstance(event, Interrupt):
        return "interrupt"
    if event.running:
        return "agents"
    if not task.is_under_way:
        return "question"
    return "stop"


def _record_if_a_miss(books: Books, task: Task) -> None:
    """The task may wait days for its reset, and other sessions should learn from the miss meanwhile."""
    outcome = measure(books, task, "limit", books.now)
    if outcome.lesson.overran:
        books.workspace.record(outcome)
