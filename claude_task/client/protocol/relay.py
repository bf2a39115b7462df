"""What hooks/plugin/hooks/register.js sends us, and what it does with our reply.

The plugin decides nothing. While a reply has a question or a hold, it comes back with the same event, the
reply's ticket and the user's answer.
"""

import json
from typing import Any, Literal, NamedTuple

from claude_task.client.payload import Payload
from claude_task.client.protocol.events import Event

TYPED_ORIGINS = ("composer", "bridge")  # at the terminal, or through Remote Control
QUICKEST_DISMISSAL_MS = 300  # a dialog that fails sooner than this was never seen

HowAnswered = Literal["chosen", "typed", "dismissed", "withdrawn", "unasked"]


class UsersAnswer(NamedTuple):
    outcome: HowAnswered
    text: str = ""  # the choice's name, or the user's own words


class Relayed(Event):
    def __init__(self, payload: Payload) -> None:
        super().__init__(payload)
        self.subject = payload["ticket"]["subject"].text()  # what the last reply was about
        self.is_held = payload["ticket"]["hold"].value is True
        self.answer = _users_answer(payload)


class AfterCall(Relayed):
    """A shell command that names claude-task has run, and Claude has yet to read its output."""


class Submitting(Relayed):
    def __init__(self, payload: Payload) -> None:
        super().__init__(payload)
        prompt = payload["event"]
        self.is_typed = prompt["origin"]["kind"].text() in TYPED_ORIGINS and prompt["command"].value is None


class Spawning(Relayed):
    """A workflow's agent is about to start, or an agent to be resumed. PreToolUse sees neither."""

    def __init__(self, payload: Payload) -> None:
        super().__init__(payload)
        spawn = payload["event"]
        self.model = spawn["parentModel"].text()
        self.named_model = spawn["model"].text()
        self.agent_type = spawn["subagentType"].text()
        self.parent_call = spawn["tool_use_id"].text()
        self.workflow = spawn["workflow"]["runId"].text()
        self.call = f"resume/{spawn['resume']['agentId'].text()}"
        if self.workflow:
            self.call = f"{self.workflow}/{spawn['workflow']['agentIndex'].amount():.0f}"


class Spawned(Spawning):
    def __init__(self, payload: Payload) -> None:
        super().__init__(payload)
        self.agent = payload["result"]["agentId"].text()  # empty if it did not start after all
        self.resolved_model = payload["result"]["model"].text()


class Abandoned(Spawning):
    """The user stopped the agent, or its workflow, while it was at the gate."""


class Starting(Relayed):
    """The plugin is about to register `/limits`, and needs its description."""


class LimitsCommand(Relayed):
    """The user has typed `/limits`."""


STEPS: dict[str, type[Relayed]] = {
    "start": Starting,
    "limits": LimitsCommand,
    "called": AfterCall,
    "prompt": Submitting,
    "spawn": Spawning,
    "spawned": Spawned,
    "abandoned": Abandoned,
}


class Ask(NamedTuple):
    text: str
    choices: dict[str, str]  # each one's label, by name
    withdraw_at: float | None = None


class Reply(NamedTuple):
    ask: Ask | None = None
    hold: bool = False
    subject: str = ""
    to_model: str = ""
    to_user: str = ""
    refusal: str = ""  # of the spawn, or of the prompt
    text: str = ""  # of `/limits`: its description, or its output

    def as_json(self) -> str:
        ticket: dict[str, Any] = {"subject": self.subject, "hold": self.hold}
        fields: dict[str, Any] = {"context": self.to_model, "log": self.to_user, "refusal": self.refusal}
        if self.text:
            fields["text"] = self.text
        if self.ask:
            ticket["choices"] = self.ask.choices
            options = list(self.ask.choices.values())
            fields["ask"] = {"question": self.ask.text, "options": options, "until": self.ask.withdraw_at}
        if self.ask or self.hold:
            fields["ticket"] = ticket
        return json.dumps(fields)


def verbatim(text: str) -> str:
    """The client reads a command's text as Markdown, and puts the plugin's name before its first line."""
    return f"\n```text\n{text}\n```"


def parse_relayed(payload: Payload) -> Relayed | None:
    event_type = STEPS.get(payload["step"].text())
    if event_type is None or not payload["session_id"].text():
        return None
    return event_type(payload)


def _users_answer(payload: Payload) -> UsersAnswer | None:
    answer = payload["answer"]
    if answer.value is None:
        return None
    if answer["withdrawn"].value:
        return UsersAnswer("withdrawn")
    if answer["text"].value is None:
        if answer["ms"].amount() < QUICKEST_DISMISSAL_MS:
            return UsersAnswer("unasked")
        return UsersAnswer("dismissed")
    for name, label in payload["ticket"]["choices"].value.items():
        if label == answer["text"].text():
            return UsersAnswer("chosen", name)
    return UsersAnswer("typed", answer["text"].text())
