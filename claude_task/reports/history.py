"""`history`: the tasks that have settled."""

from claude_task.model.task.outcome import Outcome
from claude_task.store.history import load_history
from claude_task.store.home import Home
from claude_task.tasks.opening import viewed


def history(home: Home, now: float) -> list[Outcome]:
    viewed(home, now)  # settles the tasks that nobody closed
    return load_history(home)
