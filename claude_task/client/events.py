"""Hook events in our own terms, and the answers that a hook can give."""

import json
import re
from typing import Literal, NamedTuple

from claude_task.client.payload import Payload

Kind = Literal[
    "prompt", "turn", "shell", "launch", "launched", "launch_over", "agent_start", "agent_end",
    "stop", "interrupt", "limit", "compacted", "session_start", "session_end", "other",
]  # fmt: skip
LAUNCH_TOOLS = ("Agent", "Task", "Workflow")
WORKFLOW = "workflow"
DEFAULT_AGENT = "general-purpose"
MACHINE_PROMPTS = ("<task-notification>", "Your claude.ai usage limit has reset")
KINDS: dict[str, Kind] = {
    "UserPromptSubmit": "prompt",
    "PostToolBatch": "turn",
    "SubagentStart": "agent_start",
    "SubagentStop": "agent_end",
    "Stop": "stop",
    "Interrupt": "interrupt",
    "SessionEnd": "session_end",
}


class Event(NamedTuple):
    kind: Kind
    name: str
    session: str
    folder: str
    model: str
    agent: str  # the subagent that the event comes from, or is about
    agent_type: str
    call: str  # the tool call's id
    launch_model: str
    command: str
    by_human: bool
    asks: bool  # the model's last message ends in a question
    running: list[str]  # background agents and workflows


def parse_event(payload: Payload) -> Event:
    kind, tool_input, result = _kind(payload), payload["tool_input"], payload["tool_response"]
    agent, agent_type = payload["agent_id"].text(), payload["agent_type"].text()
    if kind == "launch":
        is_workflow = payload["tool_name"].text() == "Workflow"
        agent_type = WORKFLOW if is_workflow else tool_input["subagent_type"].text() or DEFAULT_AGENT
    elif kind == "launched":
        agent = result["agentId"].text() or result["taskId"].text()
    elif payload["tool_name"].text() == "TaskStop":
        agent = tool_input["task_id"].text()
    background = payload["background_tasks"].each()
    return Event(
        kind=kind,
        name=payload["hook_event_name"].text(),
        session=payload["session_id"].text(),
        folder=payload["cwd"].text(),
        model=payload["model"].text(),
        agent=agent,
        agent_type=agent_type,
        call=payload["tool_use_id"].text(),
        launch_model=tool_input["model"].text(),
        command=tool_input["command"].text(),
        by_human=not payload["prompt"].text().lstrip().startswith(MACHINE_PROMPTS),
        asks=payload["last_assistant_message"].text().rstrip("\n *_)\"'").endswith(("?", "？")),
        running=[task["id"].text() for task in background if task["type"].text() in ("subagent", WORKFLOW)],
    )


def _kind(payload: Payload) -> Kind:
    name, tool = payload["hook_event_name"].text(), payload["tool_name"].text()
    if name == "PreToolUse":
        return "launch" if tool in LAUNCH_TOOLS else "shell" if tool == "Bash" else "other"
    if name in ("PostToolUse", "PostToolUseFailure") and tool in LAUNCH_TOOLS:
        return "launched" if payload["tool_response"]["status"].text() == "async_launched" else "launch_over"
    if name == "PostToolUse":  # stands in for PostToolBatch on clients that lack it
        return "agent_end" if tool == "TaskStop" else "turn"
    if name == "StopFailure" and payload["agent_id"].text():
        return "agent_end"
    if name == "StopFailure":
        return "limit" if payload["error"].text() == "rate_limit" else "interrupt"
    if name == "SessionStart":
        return "compacted" if payload["source"].text() == "compact" else "session_start"
    return KINDS.get(name, "other")


def changes_a_task(command: str) -> bool:
    """Whether a shell command runs claude-task in a way that opens, settles or approves something."""
    calls = re.findall(
        r"(?:^|[;&|(\n])\s*(?:\w+=\S*\s+)*(?:\S*/)?claude-task\s+([^\n;&|]*)", command[:10_000]
    )
    harmless = r"^(status|history|report|doctor|demo)\s*($|-|\d>)|(^|\s)(--dry-run|--help|--version)(\s|$)"
    return any(not re.search(harmless, arguments) for arguments in calls)


def tell(event: Event, text: str) -> str:
    return json.dumps({"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": text}})


def deny(event: Event, reason: str) -> str:
    decision = {"hookEventName": event.name, "permissionDecision": "deny", "permissionDecisionReason": reason}
    return json.dumps({"hookSpecificOutput": decision})
