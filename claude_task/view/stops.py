"""What the user reads when a request is stopped: at a reserve, a budget or a full window."""

from claude_task.model.limits.limit import Limit
from claude_task.model.step import Step
from claude_task.model.stop import Stop, ends_at, goes_on_at
from claude_task.view.numbers import clock, exact, label_of
from claude_task.view.text import joined, say


def line_question(step: Step, now: float) -> str:
    waits = ""
    if step.until:
        waits = say("halt.goes_on_at", time=clock(ends_at(step.stop), now))
    return "\n".join([*_figures(step.stop, now), joined(" ", waits, say("halt.ask"))])


def line_choices(stop: Stop, now: float) -> dict[str, str]:
    return {
        "go_on": say("halt.go_on", up_to=_up_to(stop)),
        "wait": say("choice.wait", time=clock(ends_at(stop), now)),
        "stop": say("halt.stop"),
    }


def halt_dialog(stop: Stop, now: float) -> str:
    return "\n".join([*_figures(stop, now), line_choices(stop, now)["go_on"]])


def paused_line(step: Step, now: float) -> str:
    stop = step.stop
    if stop.kind == "job":
        return job_line("job.held", stop, now)
    if stop.answer == "later" and goes_on_at(stop, now) is None:
        return say("stop.put_off", limits=_labels(stop), time=clock(step.until or now, now))
    return say("stop.paused", limits=_labels(stop), time=clock(ends_at(stop), now))


def resending_line(stop: Stop, now: float) -> str:
    return say("stop.resending", limits=_labels(stop), time=clock(stop.relief_at, now))


def ended_line(stop: Stop, now: float, is_for_an_agent: bool) -> str:
    """It stands in the conversation, in place of the response."""
    if stop.kind == "job":
        return job_line("job.halted", stop, now)
    return joined(" ", say("halt.halted"), *_figures(stop, now), say("halt.agent") if is_for_an_agent else "")


def halt_notice(stop: Stop, now: float) -> str:
    """From a command hook, which cannot ask."""
    if stop.kind == "job":
        return job_line("job.halted", stop, now)
    return joined(" ", ended_line(stop, now, False), say("halt.type_this", up_to=_up_to(stop)))


def job_line(key: str, stop: Stop, now: float) -> str:
    if not stop.causes:
        return say("job.cancelled")
    cause = max(stop.causes, key=lambda cause: cause.resets_at)
    limit = cause.reading.limit
    return say(
        key, window=label_of(limit), percent=exact(limit, cause.used), time=clock(cause.resets_at, now)
    )


def lifted_line(limit: Limit) -> str:
    return say("halt.lifted", window=label_of(limit), line=exact(limit, limit.stops_at))


def _figures(stop: Stop, now: float) -> list[str]:
    lines = []
    for cause in stop.causes:
        limit = cause.reading.limit
        details = {
            "window": label_of(limit),
            "used": exact(limit, cause.used),
            "line": exact(limit, cause.line),
        }
        lines.append(say(f"halt.{limit.unit}", time=clock(cause.resets_at, now), **details))
    return lines


def _labels(stop: Stop) -> str:
    return say("and").join(label_of(cause.reading.limit) for cause in stop.causes)


def _up_to(stop: Stop) -> str:
    return " / ".join(exact(cause.reading.limit, cause.up_to) for cause in stop.causes)
