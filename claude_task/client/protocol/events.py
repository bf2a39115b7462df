"""Hook events, in our own terms."""

import zlib

from claude_task.client.payload import Payload

LAUNCH_TOOLS = ("Agent", "Task", "Workflow")
WORKFLOW = "workflow"
RUNS_ON = ("async_launched", "teammate_spawned")  # how a launch's call ends while its agent is at work
DEFAULT_AGENT = "general-purpose"
MACHINE_PROMPTS = (
    "<task-notification>", "<teammate-message", "<cross-session-message", "<channel",
    "Your claude.ai usage limit has reset", "claude-task: ",
)  # fmt: skip
ASKING = (
    "?", "？", "ますか", "ですか", "ください", "please confirm", "please choose",
    "let me know wh", "tell me wh", "your approval", "your go-ahead", "your answer",
    "i should", "should i", "shall i", "you want me to", "you'd like me to",
)  # fmt: skip
ENDING = 600  # characters of a reply, which leaves room for a list of choices after the question
KNOWN_BY_FIRST = 500  # characters; the client clips a long prompt where it lists what is scheduled


class Event:
    """Plain classes, because every hook call defines them all, and these cost least to define."""

    def __init__(self, payload: Payload) -> None:
        self.name = payload["hook_event_name"].text()
        self.session = payload["session_id"].text()
        self.folder = payload["cwd"].text()
        self.transcript = payload["transcript_path"].text()  # the main conversation's, even from a subagent
        self.model = payload["model"].text()
        self.agent = payload["agent_id"].text()  # the subagent that it comes from, or is about
        self.shows_dialogs = payload["permission_mode"].text() != "dontAsk"


class Prompt(Event):
    def __init__(self, payload: Payload) -> None:
        super().__init__(payload)
        self.is_from_client = payload["prompt"].text().lstrip().startswith(MACHINE_PROMPTS)
        self.fingerprint = _fingerprint(payload["prompt"])


class Turn(Event):
    """A response's tools have run, and the next request is about to go out."""

    def __init__(self, payload: Payload) -> None:
        super().__init__(payload)
        self.launches = 0
        for call in payload["tool_calls"].each():
            if call["tool_name"].text() in LAUNCH_TOOLS:
                self.launches += 1


class ShellCall(Event):
    def __init__(self, payload: Payload) -> None:
        super().__init__(payload)
        self.command = payload["tool_input"]["command"].text()
        self.input: dict[str, object] = payload["tool_input"].value or {}
        self.is_powershell = payload["tool_name"].text() == "PowerShell"


class LaunchEvent(Event):
    """About one call that launches a subagent or a workflow."""

    def __init__(self, payload: Payload) -> None:
        super().__init__(payload)
        self.call = payload["tool_use_id"].text()


class LaunchRequest(LaunchEvent):
    def __init__(self, payload: Payload) -> None:
        super().__init__(payload)
        self.named_model = payload["tool_input"]["model"].text()
        self.agent_type = payload["tool_input"]["subagent_type"].text() or DEFAULT_AGENT
        if payload["tool_name"].text() == "Workflow":
            self.agent_type = WORKFLOW


class Launched(LaunchEvent):
    """The call has returned, and its agent runs on in the background."""

    def __init__(self, payload: Payload) -> None:
        super().__init__(payload)
        result = payload["tool_response"]
        self.agent = result["agentId"].text() or result["taskId"].text()
        self.resolved_model = result["resolvedModel"].text()


class LaunchOver(LaunchEvent):
    """The call has failed, or its agent ran to the end in the foreground."""


class AgentStart(Event):
    def __init__(self, payload: Payload) -> None:
        super().__init__(payload)
        self.agent_type = payload["agent_type"].text()


class AgentEnd(Event):
    def __init__(self, payload: Payload) -> None:
        super().__init__(payload)
        if payload["tool_name"].text() == "TaskStop":
            self.agent = payload["tool_input"]["task_id"].text()


class TurnEnd(Event):
    """Claude has ended its turn."""

    def __init__(self, payload: Payload) -> None:
        super().__init__(payload)
        self.scheduled = [_fingerprint(cron["prompt"]) for cron in payload["session_crons"].each()]
        self.was_sent_back = payload["stop_hook_active"].value is True  # by a Stop hook, to work on
        self.awaits_an_answer = _awaits_an_answer(payload)
        self.running = []  # the ids of background agents, teammates and workflows
        self.has_workflow = False
        for task in payload["background_tasks"].each():
            self.has_workflow = self.has_workflow or task["type"].text() == WORKFLOW
            if task["type"].text() in ("subagent", "teammate", WORKFLOW):
                self.running.append(task["id"].text())


class Interrupt(Event):
    """Esc, or an API error."""


class LimitHit(Event):
    """The service has rejected a request, because a window is full."""


class Compacted(Event):
    pass


class SessionStart(Event):
    pass


class SessionEnd(Event):
    pass


BY_NAME: dict[str, type[Event]] = {
    "UserPromptSubmit": Prompt,
    "PostToolBatch": Turn,
    "SubagentStart": AgentStart,
    "SubagentStop": AgentEnd,
    "Stop": TurnEnd,
    "Interrupt": Interrupt,
    "SessionEnd": SessionEnd,
}


def parse_event(payload: Payload) -> Event | None:
    """None for an event that is of no use to us."""
    event_type = _type_of(payload)
    if event_type is None or not payload["session_id"].text():
        return None
    return event_type(payload)


def _awaits_an_answer(stop: Payload) -> bool:
    """When in doubt it does, since all that is lost is a compaction."""
    ending = stop["last_assistant_message"].text()[-ENDING:].lower()
    return stop["permission_mode"].text() == "plan" or any(sign in ending for sign in ASKING)


def _fingerprint(prompt: Payload) -> int:
    """Enough to know a prompt again, without storing it."""
    return zlib.crc32(prompt.text().strip()[:KNOWN_BY_FIRST].encode())


def _type_of(payload: Payload) -> type[Event] | None:
    name = payload["hook_event_name"].text()
    if name == "PreToolUse":
        return _before_tool(payload)
    if name in ("PostToolUse", "PostToolUseFailure"):
        return _after_tool(payload)
    if name == "StopFailure":
        return _failure(payload)
    if name == "SessionStart":
        if payload["source"].text() == "compact":
            return Compacted
        return SessionStart
    return BY_NAME.get(name)


def _before_tool(payload: Payload) -> type[Event] | None:
    tool = payload["tool_name"].text()
    if tool in LAUNCH_TOOLS:
        return LaunchRequest
    if tool in ("Bash", "PowerShell"):
        return ShellCall
    return None


def _after_tool(payload: Payload) -> type[Event] | None:
    tool = payload["tool_name"].text()
    if tool in LAUNCH_TOOLS:
        if payload["tool_response"]["status"].text() in RUNS_ON:
            return Launched
        return LaunchOver
    if tool == "TaskStop" and payload["hook_event_name"].text() == "PostToolUse":
        return AgentEnd
    return None


def _failure(payload: Payload) -> type[Event]:
    if payload["agent_id"].text():
        return AgentEnd
    if payload["error"].text() == "rate_limit":
        return LimitHit
    return Interrupt
