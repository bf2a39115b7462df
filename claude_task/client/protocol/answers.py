"""The answer that a hook gives Claude Code. It never says "allow"."""

import json
from typing import Any

from claude_task.client.protocol.events import Event, ShellCall


class Answer:
    def __init__(self) -> None:
        self.to_model: list[str] = []
        self.to_user: list[str] = []
        self.news = ""  # of a task, for the user
        self.denial = ""  # of a tool call
        self.question = ""  # shown in the permission dialog of a tool call
        self.halt = ""  # ends the turn before its next request

    def tell_both(self, line: str, shorter: str = "") -> None:
        """`shorter` is for the user, who needs the figures but not the model's instructions."""
        self.to_model.append(line)
        self.to_user.append(shorter or line)

    def as_json(self, event: Event) -> str:
        """Empty when there is nothing to say."""
        specific: dict[str, Any] = {}
        if self.to_model:
            specific["additionalContext"] = "\n".join(self.to_model)
        if self.denial:
            specific |= {"permissionDecision": "deny", "permissionDecisionReason": self.denial}
        elif self.question and isinstance(event, ShellCall):
            # Under an `ask` rule, the dialog drops a hook's reason, but shows the call's description.
            specific |= {
                "permissionDecision": "ask",
                "permissionDecisionReason": self.question,
                "updatedInput": event.input | {"description": self.question},
            }

        fields: dict[str, Any] = {}
        if specific:
            fields["hookSpecificOutput"] = {"hookEventName": event.name, **specific}
        if self.news or self.to_user:
            fields["systemMessage"] = "\n".join(filter(None, [self.news, *self.to_user]))
        if self.halt:
            fields |= {"continue": False, "stopReason": self.halt}
        if not fields:
            return ""
        return json.dumps(fields)
