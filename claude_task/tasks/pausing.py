"""A stop, an interrupt or a limit only pauses a task; the next prompt resumes it."""

from msgspec.structs import replace

from claude_task.client.events import Interrupt, LimitHit, Prompt, Stop
from claude_task.model.task.lifecycle import is_under_way
from claude_task.model.task.task import Pause, PauseReason, Task
from claude_task.tasks.books import Books


def pause(books: Books, event: Stop | Interrupt | LimitHit) -> None:
    task = books.board.tasks.get(event.session)
    if task is None:
        return
    pauses = list(task.pauses)
    if task.pause:
        pauses.pop()
    pauses.append(Pause(books.now, _reason(books, task, event)))
    books.board.put(replace(task, pauses=pauses))


def resume(books: Books, prompt: Prompt) -> None:
    task = books.board.tasks.get(prompt.session)
    if task and task.pause:
        ended = replace(task.pause, resumed_at=books.now, by_human=prompt.by_human)
        books.board.put(replace(task, pauses=[*task.pauses[:-1], ended]))


def _reason(books: Books, task: Task, event: Stop | Interrupt | LimitHit) -> PauseReason:
    if isinstance(event, LimitHit):
        return "limit"
    if isinstance(event, Interrupt):
        return "interrupt"
    if event.running:
        return "agents"
    if event.asks or not is_under_way(task, books.ledger.task(task)):
        return "question"
    return "stop"
