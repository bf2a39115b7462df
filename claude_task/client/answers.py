"""The answers that a hook can give Claude Code."""

import json

from claude_task.client.events import Event


def tell(event: Event, text: str) -> str:
    """Add a line to what the model reads next."""
    return _answer(event, {"additionalContext": text})


def deny(event: Event, reason: str) -> str:
    return _answer(event, {"permissionDecision": "deny", "permissionDecisionReason": reason})


def _answer(event: Event, fields: dict[str, str]) -> str:
    return json.dumps({"hookSpecificOutput": {"hookEventName": event.name, **fields}})
