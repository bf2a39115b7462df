"""When a task is over, and which responses belong to it."""

from itertools import pairwise

from claude_task.model.cost.responses import Response, main_turns
from claude_task.model.live import IDLE_SECONDS
from claude_task.model.task.records import Ending, Pause, Task

# Nothing waits longer than a weekly reset; a tool call that is silent for a day died with its client.
LONGEST_WAIT = {"question": 3 * 86400, "limit": 8 * 86400, "agents": 86400}
LONGEST_TOOL_CALL = 86400
LEAD_UP_TURNS = 4
TURNS_TO_ASK = 2  # showing the figures, and asking


def idle_from(task: Task, work: list[Response], now: float) -> float | None:
    """The moment after which the task lay idle for too long, if it has."""
    previous: Response | None = None
    for following in [*work, None]:
        start, end = previous.at if previous else task.started_at, following.at if following else now
        if end - start > _patience(task, previous, start, end):
            return start
        previous = following
    return None


def _patience(task: Task, previous: Response | None, start: float, end: float) -> float:
    """How long the task may stay silent after `previous`."""
    pauses = [pause for pause in task.pauses if pause.at < end and (pause.resumed_at or end) > start]
    if pauses:
        pause = pauses[-1]
        # The idle clock starts at the pause, and stops at a prompt that came in time.
        patience = LONGEST_WAIT.get(pause.reason, IDLE_SECONDS) + max(0, pause.at - start)
        in_time = pause.resumed_at is not None and pause.resumed_at - start <= patience
        return patience + IDLE_SECONDS if in_time else patience
    return LONGEST_TOOL_CALL if previous is None or previous.calls_tool else IDLE_SECONDS


def replaced_at(task: Task, work: list[Response], now: float) -> float:
    """Where a task ends when the next is estimated. A few turns since the last prompt lead up to that one."""
    prompts = [pause.resumed_at for pause in task.pauses if pause.by_human and pause.resumed_at]
    if prompts and sum(r.is_main_turn and r.at > prompts[-1] for r in work) <= LEAD_UP_TURNS:
        return prompts[-1]
    return now


def has_begun(task: Task, work: list[Response]) -> bool:
    """Whether anything was done beyond relaying the verdict."""
    relaying = 1 if task.quote.proceed else TURNS_TO_ASK
    return any(r.agent for r in work) or main_turns(work) > relaying


def is_under_way(task: Task, work: list[Response]) -> bool:
    """Whether it was let through, or went ahead regardless."""
    return task.may_start or has_begun(task, work)


def is_complete(task: Task, work: list[Response], ending: Ending, ended_at: float) -> bool:
    """Whether `work` is the declared work: neither broken off, nor mixed with what was asked afterwards."""
    pauses = [pause for pause in task.pauses if pause.at <= ended_at + IDLE_SECONDS]
    followed = [pause for pause in pauses if work[-1].at > (pause.resumed_at or pause.at)]
    last = next((pause for pause in pauses if pause not in followed), None)
    if last and last.reason in ("limit", "interrupt"):
        return False
    if ending == "done":
        return True
    finished = not work[-1].calls_tool and (last is None or last.reason != "agents")
    # After a stop that nobody approved, what followed may well have been something smaller.
    return finished and task.may_start and not any(_may_be_new_work(pause) for pause in followed)


def _may_be_new_work(pause: Pause) -> bool:
    waited = (pause.resumed_at or pause.at) - pause.at
    is_answer = pause.reason == "agents" or (pause.reason == "question" and waited < IDLE_SECONDS)
    return pause.by_human and not is_answer


def active_minutes(task: Task, work: list[Response]) -> float:
    """Time spent working: pauses are left out, and a long silence counts as five minutes."""
    seconds = 0.0
    for start, end in pairwise([task.started_at, *(response.at for response in work)]):
        paused = sum(
            min(end, pause.resumed_at or end) - pause.at
            for pause in task.pauses
            if start <= pause.at < end and pause.reason != "agents"
        )
        seconds += min(300, end - start - paused)
    return seconds / 60
