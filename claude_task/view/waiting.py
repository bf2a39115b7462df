"""The lines that begin and end a wait. Each says until when, and how to end it."""

from claude_task.model.task.task import Request, Task
from claude_task.tasks.estimate import Estimate
from claude_task.view.estimate import LONGEST_TITLE, verdict_and_reason
from claude_task.view.numbers import clock
from claude_task.view.text import say, shorten


def parked_line(task: Task, now: float) -> str:
    assert task.parked
    return say("wait.parked", description=_title(task.request), time=clock(task.parked.until, now))


def unparked_line(task: Task) -> str:
    return say("wait.unparked", description=_title(task.request))


def woken_line(estimate: Estimate) -> str:
    decision = estimate.judged.decision
    details = {"description": _title(estimate.request), "verdict": verdict_and_reason(estimate)}
    if decision.proceed:
        return say("wait.woken", **details)
    if decision.verdict == "confirm":
        return say("wait.woken_to_ask", **details)
    return say("wait.woken_refused", **details)


def held_workflow_line(until: float, now: float) -> str:
    return say("wait.workflow", time=clock(until, now))


def _title(request: Request) -> str:
    return shorten(request.description, LONGEST_TITLE)
