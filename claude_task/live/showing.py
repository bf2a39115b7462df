"""Which of the lines that were left for the user a hook shows."""

from claude_task.client.protocol.events import Prompt, Turn
from claude_task.store.home import Home
from claude_task.store.screen import take_line


def take_lines(home: Home, event: Prompt | Turn) -> list[str]:
    if event.agent:
        return []
    verdict = take_line(home, event.session, "task")
    denial = take_line(home, event.session, "denial")
    if isinstance(event, Prompt):
        return []  # both are old by now: their turn was interrupted, or the user ran the estimate with `!`
    if event.launches == 1:  # the client shows a lone launch's denial itself, but not a group's
        denial = ""
    return [line for line in (verdict, denial) if line]
