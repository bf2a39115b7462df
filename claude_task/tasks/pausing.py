"""A stop, an interrupt or a limit only pauses a task; the next prompt resumes it."""

from msgspec.structs import replace

from claude_task.client.events import Event
from claude_task.model.task.lifecycle import is_under_way
from claude_task.model.task.records import Pause, PauseReason, Task
from claude_task.tasks.workspace import Workspace


def pause(workspace: Workspace, event: Event) -> None:
    if task := workspace.board.tasks.get(event.session):
        earlier = task.pauses[:-1] if task.pause else task.pauses
        pauses = [*earlier, Pause(workspace.now, _reason(workspace, task, event))]
        workspace.board.tasks[event.session] = replace(task, pauses=pauses)


def resume(workspace: Workspace, event: Event) -> None:
    task = workspace.board.tasks.get(event.session)
    if task and task.pause:
        ended = replace(task.pause, resumed_at=workspace.now, by_human=event.by_human)
        workspace.board.tasks[event.session] = replace(task, pauses=[*task.pauses[:-1], ended])


def _reason(workspace: Workspace, task: Task, event: Event) -> PauseReason:
    if event.kind == "limit" or event.kind == "interrupt":
        return event.kind
    if event.running:
        return "agents"
    held_back = not is_under_way(task, workspace.work(task))
    return "question" if event.asks or held_back else "stop"
