"""When a task is over, and which responses belong to it."""

from claude_task.model.cost.responses import Response, between, main_turns
from claude_task.model.limits.limit import DAY
from claude_task.model.session import IDLE_SECONDS
from claude_task.model.task.outcome import Ending
from claude_task.model.task.task import Pause, Task

# Nothing waits longer than a weekly reset; a tool call that is silent for a day died with its client.
LONGEST_WAIT = {"question": 3 * DAY, "limit": 8 * DAY, "agents": DAY}
LONGEST_TOOL_CALL = DAY
LONGEST_ACTIVE_SILENCE = 300
LEAD_UP_TURNS = 4
TURNS_TO_ASK = 2  # showing the figures, and asking


def idle_from(task: Task, work: list[Response], now: float) -> float | None:
    """The moment after which the task lay idle for too long, if it has."""
    silent_from = task.started_at
    in_tool_call = True
    for response in work:
        if response.at - silent_from > _patience(task, in_tool_call, silent_from, response.at):
            return silent_from
        silent_from = response.at
        in_tool_call = response.calls_tool
    if now - silent_from > _patience(task, in_tool_call, silent_from, now):
        return silent_from
    return None


def _patience(task: Task, in_tool_call: bool, start: float, end: float) -> float:
    """How long a silence from `start` may last."""
    for pause in reversed(task.pauses):
        if pause.at < end and (pause.resumed_at or end) > start:
            # The idle clock starts at the pause, and stops at a prompt that came in time.
            patience = LONGEST_WAIT.get(pause.reason, IDLE_SECONDS) + max(0, pause.at - start)
            if pause.resumed_at is not None and pause.resumed_at - start <= patience:
                return patience + IDLE_SECONDS
            return patience
    if in_tool_call:
        return LONGEST_TOOL_CALL
    return IDLE_SECONDS


def replaced_at(task: Task, work: list[Response], now: float) -> float:
    """Where a task ends when the next is estimated. A few turns since the last prompt lead up to that one."""
    for pause in reversed(task.pauses):
        if pause.by_human and pause.resumed_at:
            if main_turns(between(work, pause.resumed_at, now)) <= LEAD_UP_TURNS:
                return pause.resumed_at
            break
    return now


def has_begun(task: Task, work: list[Response]) -> bool:
    """Whether anything was done beyond relaying the verdict."""
    for response in work:
        if response.agent:
            return True
    if task.quote.proceed:
        return main_turns(work) > 1
    return main_turns(work) > TURNS_TO_ASK


def is_under_way(task: Task, work: list[Response]) -> bool:
    """Whether it was let through, or went ahead regardless."""
    return task.may_start or has_begun(task, work)


def is_complete(task: Task, work: list[Response], ending: Ending, ended_at: float) -> bool:
    """Whether `work` is the declared work: neither broken off, nor mixed with what was asked afterwards."""
    is_mixed = False
    final_pause = None
    for pause in task.pauses:
        if pause.at > ended_at + IDLE_SECONDS:
            break
        if work[-1].at > (pause.resumed_at or pause.at):
            is_mixed = is_mixed or _may_be_new_work(pause)
        elif final_pause is None:
            final_pause = pause

    if final_pause and final_pause.reason in ("limit", "interrupt"):
        return False
    if ending == "done":
        return True
    if work[-1].calls_tool or (final_pause and final_pause.reason == "agents"):
        return False
    # After a stop that nobody approved, what followed may well have been something smaller.
    return task.may_start and not is_mixed


def _may_be_new_work(pause: Pause) -> bool:
    waited = (pause.resumed_at or pause.at) - pause.at
    is_answer = pause.reason == "agents" or (pause.reason == "question" and waited < IDLE_SECONDS)
    return pause.by_human and not is_answer


def active_minutes(task: Task, work: list[Response]) -> float:
    """Time spent working: pauses are left out, and a long silence counts as five minutes."""
    seconds = 0.0
    start = task.started_at
    for response in work:
        silence = response.at - start
        for pause in task.pauses:
            if start <= pause.at < response.at and pause.reason != "agents":
                silence -= min(response.at, pause.resumed_at or response.at) - pause.at
        seconds += min(LONGEST_ACTIVE_SILENCE, silence)
        start = response.at
    return seconds / 60
