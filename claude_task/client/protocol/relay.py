"""What the plugin in hooks/plugin sends us, and what it does with our reply.

The plugin decides nothing. While a reply has a question or a pause, it comes back with the same event, the
reply's ticket and the user's answer. Events that wait for the same kind of stop take turns.
"""

import json
from typing import Any, Literal, NamedTuple

from claude_task.client.payload import Payload
from claude_task.client.protocol.events import Event
lazy from claude_task.model.stop import Stop, stop_from

TYPED_ORIGINS = ("composer", "bridge")  # at the terminal, or through Remote Control
HUMAN_ORIGINS = (*TYPED_ORIGINS, "sdk", "")
QUICKEST_DISMISSAL_MS = 300  # a dialog that fails sooner than this was never seen
CLIENTS_TIME_OUT = "No response after"  # `askUserQuestionTimeout` has closed the dialog, which is no answer
RECHECK_SECONDS = 60  # during a pause

type MaybeStop = Stop | None
type HowAnswered = Literal["", "chosen", "typed", "dismissed", "withdrawn", "unasked"]


class Relayed(Event):
    def __init__(self, payload: Payload) -> None:
        super().__init__(payload)
        self.wiring = payload["wiring"].amount()
        self.is_interactive = payload["is_interactive"].value is True
        ticket = payload["ticket"]
        self.stop = _stop_in(ticket["stop"])  # that the last reply was about, as it was shown
        self.is_paused = ticket["is_paused"].value is True
        self.columns = int(payload["columns"].amount())  # of the terminal, where there is one
        self.answer, text = _users_answer(payload)
        self.choice = text if self.answer == "chosen" else ""
        self.words = text if self.answer == "typed" else ""  # the user's own, in place of a choice
        self.was_answered = self.answer in ("chosen", "typed", "dismissed")
        self.was_unasked = self.answer == "unasked"


class Starting(Relayed):
    """The plugin is about to register `/limits`, and needs its description."""


class LimitsCommand(Relayed):
    """The user has typed `/limits`."""


class Submitting(Relayed):
    def __init__(self, payload: Payload) -> None:
        super().__init__(payload)
        prompt = payload["event"]
        self.is_typed = prompt["origin"]["kind"].text() in TYPED_ORIGINS and prompt["command"].value is None
        self.is_from_client = prompt["origin"]["kind"].text() not in HUMAN_ORIGINS


class AfterCall(Relayed):
    """A shell command that names claude-task has run, and Claude has yet to read its output."""


class Idle(Relayed):
    """No turn is running."""

    def __init__(self, payload: Payload) -> None:
        super().__init__(payload)
        self.is_new = payload["is_new"].value is True  # the first call under this session's id


class AfterCompaction(Relayed):
    def __init__(self, payload: Payload) -> None:
        super().__init__(payload)
        self.has_happened = payload["has_happened"].value is True


class Request(Relayed):
    """An agent is about to send a request."""

    def __init__(self, payload: Payload) -> None:
        super().__init__(payload)
        self.usage = payload["usage"]  # the session's limits and cost


class Rejected(Request):
    """It has sent one, and no response began."""

    def __init__(self, payload: Payload) -> None:
        super().__init__(payload)
        self.earlier = _stop_in(payload["resent"])  # if it had been sent again
        self.another_was_served = payload["another_was_served"].value is True  # since then
        self.names_a_short_cache = self.usage["promptCache"]["ttl"].text() == "5m"


class Complete(Relayed):
    """An agent's turn is over, in a session that nobody attends."""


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
        self.run = f"{self.workflow}/{self.parent_call}"  # a run that is resumed keeps its id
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


STEPS: dict[str, type[Relayed]] = {
    "start": Starting,
    "limits": LimitsCommand,
    "prompt": Submitting,
    "called": AfterCall,
    "idle": Idle,
    "compacted": AfterCompaction,
    "request": Request,
    "rejected": Rejected,
    "complete": Complete,
    "spawn": Spawning,
    "spawned": Spawned,
    "abandoned": Abandoned,
}


class Ask(NamedTuple):
    text: str
    choices: dict[str, str]  # each one's label, by name
    withdraw_at: float | None = None


class Pause(NamedTuple):
    text: str  # on screen meanwhile
    until: float


class Reply(NamedTuple):
    ask: Ask | None = None
    pause: Pause | None = None
    stop: MaybeStop = None  # that the question or the pause is about
    context: str = ""  # for the model
    screen: str = ""  # the file of the lines to draw above the prompt
    notify: str = ""
    refusal: str = ""  # of the spawn, the prompt or the request
    text: str = ""  # of `/limits`: its description, or its output
    submit: str = ""  # a prompt
    compact: bool | None = None
    instructions: str = ""  # for its summary
    resend: MaybeStop = None  # it comes back if the request is rejected again
    checks: bool | None = None  # whether to ask before each request
    ask_again_at: float | None = None  # between turns
    bell: str = ""  # a file whose change is a reason to ask again
    rung: str = ""  # what it held before this reply was worked out

    def as_json(self, event: Relayed, now: float) -> str:
        fields: dict[str, Any] = self._asdict()
        stop = fields.pop("stop")
        if self.ask:
            options = list(self.ask.choices.values())
            fields["ask"] = {"question": self.ask.text, "options": options, "until": self.ask.withdraw_at}
            if stop:  # it is asked afresh when this changes, and not for every point that a meter moves
                fields["ask"]["gist"] = " ".join([stop.verdict, *(cause.limit for cause in stop.causes)])
            fields["notify"] = "" if event.answer else self.ask.text.partition("\n")[0]
            fields["ticket"] = {"stop": stop, "choices": self.ask.choices}
        if self.pause:
            until = self.pause.until
            if until - now >= 2 * RECHECK_SECONDS:
                until = now + RECHECK_SECONDS
            fields["pause"] = {"text": self.pause.text, "until": until}
            fields["notify"] = "" if event.is_paused else self.pause.text
            fields["ticket"] = {"stop": stop, "is_paused": True}
        if "ticket" in fields:
            fields["queue"] = type(event).__name__ + (self.stop.subject if self.stop else "")
        return json.dumps({name: value for name, value in fields.items() if value not in (None, "")})


def verbatim(text: str) -> str:
    """Where the plugin does not draw it, the client reads a command's text as Markdown."""
    return f"\n```text\n{text}\n```"


def parse_relayed(payload: Payload) -> Relayed | None:
    event_type = STEPS.get(payload["step"].text())
    if event_type is None or not payload["session_id"].text():
        return None
    return event_type(payload)


def _stop_in(field: Payload) -> Stop | None:
    if field.value is None:
        return None
    return stop_from(field.value)


def _users_answer(payload: Payload) -> tuple[HowAnswered, str]:
    """With the choice's name, or the user's own words."""
    answer = payload["answer"]
    if answer.value is None:
        return "", ""
    if answer["withdrawn"].value or CLIENTS_TIME_OUT in answer["error"].text():
        return "withdrawn", ""
    if answer["text"].value is None:
        if answer["ms"].amount() < QUICKEST_DISMISSAL_MS:
            return "unasked", ""
        return "dismissed", ""
    for name, label in payload["ticket"]["choices"].value.items():
        if label == answer["text"].text():
            return "chosen", name
    return "typed", answer["text"].text()
