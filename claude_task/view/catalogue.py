"""Finds a message in `messages/`. Each has a text for every language."""

from functools import cache
from importlib import import_module

# Searched in this order, so those of the light path come first.
SUBJECTS = (
    "live",
    "budgets",
    "pace",
    "screen",
    "asking",
    "tasks",
    "reports",
    "findings",
    "page",
    "setup",
    "errors",
    "help",
)


def messages_on(subject: str) -> dict[str, tuple[str, ...]]:
    messages: dict[str, tuple[str, ...]] = import_module(f"claude_task.view.messages.{subject}").MESSAGES
    return messages


@cache
def texts_of(key: str) -> tuple[str, ...]:
    for subject in SUBJECTS:
        messages = messages_on(subject)
        if key in messages:
            return messages[key]
    raise KeyError(key)
