"""The hook events that change tasks or reservations. They are rarer, and may import the libraries."""

from claude_task.client.events import Event
from claude_task.model.task.records import Task
from claude_task.store.home import Home
from claude_task.tasks import gate, pausing
from claude_task.tasks.opening import opened


def track(home: Home, event: Event, now: float) -> gate.Denial | Task | None:
    """Returns what the model has to hear of: a denial, or the task that a compaction made it forget."""
    with opened(home, now) as workspace:
        match event.kind:
            case "launch":
                return gate.admit(workspace, event)
            case "launched" | "agent_start":
                gate.bind(workspace.board, event)
            case "launch_over" | "agent_end":
                gate.release(workspace.board, event)
            case "stop":
                gate.release(workspace.board, event)
                pausing.pause(workspace, event)
            case "interrupt" | "limit":
                pausing.pause(workspace, event)
            case "prompt":
                pausing.resume(workspace, event)
            case "compacted":
                return workspace.board.tasks.get(event.session)
    return None
