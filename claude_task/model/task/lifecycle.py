"""When a task is over, and which responses belong to it."""

from collections.abc import Iterator
from typing import NamedTuple

from claude_task.model.cost.responses import Response, between, main_turns
from claude_task.model.limits.limit import DAY, HOUR
from claude_task.model.session import IDLE_SECONDS
from claude_task.model.stop import NEVER
from claude_task.model.task.outcome import Ending
from claude_task.model.task.task import Pause, PauseReason, Task

# Nothing waits longer than a weekly reset; a tool call that is silent for a day died with its client.
LONGEST_PAUSE = {"question": 3 * DAY, "limit": 8 * DAY, "parked": NEVER, "agents": DAY}
LONGEST_TOOL_CALL = DAY
LONGEST_BREAK = 8 * HOUR + IDLE_SECONDS  # a working day, with time to get going again
LONGEST_ACTIVE_SILENCE = 300
LEAD_UP_TURNS = 6  # Claude is told to estimate by its sixth turn
TURNS_TO_ASK = 2  # showing the figures, and asking


class Silence(NamedTuple):
    start: float
    seconds: float
    patience: float  # how long it may last before the task counts as idle


def first_break(task: Task, work: list[Response], now: float) -> float | None:
    """The moment after which the task first lay idle, if it has."""
    for silence in _silences(task, work, now):
        if silence.seconds > silence.patience:
            return silence.start
    return None


def is_idle(task: Task, work: list[Response], now: float) -> bool:
    silence = list(_silences(task, work, now))[-1]
    return silence.seconds > silence.patience and now - last_activity(task, work) > IDLE_SECONDS


def was_left(task: Task, work: list[Response], now: float) -> bool:
    """Whether it has had a silence too long to be a break."""
    for silence in _silences(task, work, now):
        if silence.seconds > max(silence.patience, LONGEST_BREAK):
            return True
    return False


def longest_silence(task: Task) -> float:
    if task.pause:
        return LONGEST_PAUSE.get(task.pause.reason, LONGEST_BREAK)
    return LONGEST_BREAK


def last_activity(task: Task, work: list[Response]) -> float:
    at = task.started_at
    if work:
        at = work[-1].at
    for pause in task.pauses:
        at = max(at, pause.resumed_at or 0)
    return at


def _silences(task: Task, work: list[Response], now: float) -> Iterator[Silence]:
    start = task.started_at
    in_tool_call = True
    for response in between(work, 0, now):
        yield Silence(start, response.at - start, _patience(task, in_tool_call, start, response.at))
        start = response.at
        in_tool_call = response.calls_tool
    yield Silence(start, now - start, _patience(task, in_tool_call, start, now))


def _patience(task: Task, in_tool_call: bool, start: float, end: float) -> float:
    for pause in reversed(task.pauses):
        if pause.at < end and (pause.resumed_at or end) > start:
            # The idle clock starts at the pause, and stops at a prompt that came in time.
            patience = LONGEST_PAUSE.get(pause.reason, IDLE_SECONDS) + max(0, pause.at - start)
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
    if any(response.agent for response in work):
        return True
    if task.phase in ("running", "parked"):  # one that had not begun was parked with no work
        return main_turns(work) > 1
    # Talking it over with the user can take any number of turns, but only the question calls a tool.
    tool_turns = main_turns(response for response in work if response.calls_tool)
    return main_turns(work) > TURNS_TO_ASK and tool_turns > 1


def is_within(task: Task, at: float) -> bool:
    """Whether work that began then is the task's. What is done while it is parked is not."""
    for pause in task.pauses:
        if pause.reason == "parked" and pause.at < at <= (pause.resumed_at or NEVER):
            return False
    return at > task.started_at


def surely_its_own(task: Task, work: list[Response], ending: Ending) -> list[Response]:
    """The work up to the first prompt that may have asked for something else."""
    if ending != "done":
        for pause in task.pauses:
            if pause.resumed_at and _may_be_new_work(pause):
                return between(work, 0, pause.resumed_at)
    return work


def is_complete(task: Task, work: list[Response], ending: Ending, ended_at: float) -> bool:
    """Whether `work` is the declared work: neither broken off, nor mixed with what was asked afterwards."""
    final_reason = _final_pause_reason(task, work, ended_at)
    if final_reason in ("limit", "interrupt", "parked") or ending == "failed":
        return False
    if ending == "done":
        return True
    if work[-1].calls_tool or final_reason == "agents":
        return False
    # After a stop that nobody approved, what followed may well have been something smaller.
    return task.may_start and len(surely_its_own(task, work, ending)) == len(work)


def _final_pause_reason(task: Task, work: list[Response], ended_at: float) -> PauseReason | None:
    """Of the first pause that no work followed."""
    for pause in task.pauses:
        if pause.at <= ended_at + IDLE_SECONDS and work[-1].at <= (pause.resumed_at or pause.at):
            return pause.reason
    return None


def _may_be_new_work(pause: Pause) -> bool:
    return pause.by_human and pause.reason != "agents"


def was_cut_off(task: Task, ended_at: float) -> bool:
    for pause in task.pauses:
        if pause.reason == "limit" and pause.at <= ended_at + IDLE_SECONDS:
            return True
    return task.was_rejected


def active_minutes(task: Task, work: list[Response]) -> float:
    """Time spent working: pauses are left out, and a long silence counts as five minutes."""
    seconds = 0.0
    start = task.started_at
    for response in work:
        silence = response.at - start
        for pause in task.pauses:
            if start <= pause.at < response.at and pause.reason != "agents":
                silence -= min(response.at, pause.resumed_at or response.at) - pause.at
        seconds += min(LONGEST_ACTIVE_SILENCE, max(0, silence))
        start = response.at
    return seconds / 60
