"""The lines about a parked task. Each says until when, and how to call it off."""

from claude_task.model.summary import Banner
from claude_task.view.numbers import clock
from claude_task.view.text import say, shorten
lazy from claude_task.model.task.board import Parked
lazy from claude_task.tasks.estimate import Estimate

LONGEST_TITLE = 60


def parked_line(description: str, until: float, now: float, more: int = 0) -> str:
    return say(
        "wait.several" if more else "wait.parked", what=_titles(description, more), time=clock(until, now)
    )


def still_parked(waiting: list[Banner], now: float) -> str:
    first, *others = waiting
    return say(
        "shown.signed", line=parked_line(first.description, first.parked_until or now, now, len(others))
    )


def what_waits(waiting: list[Parked], session: str, now: float) -> str:
    """The session's own tasks, or else those of other sessions in its folder."""
    own = [parked for parked in waiting if parked.task.session == session]
    first, *others = own or waiting
    what = _titles(first.task.request.description, len(others))
    if not own:
        return say("wait.elsewhere", what=what, session=first.task.session)
    if first.put_off_at:
        return say("wait.put_off", what=what)
    return parked_line(first.task.request.description, first.until, now, len(others))


def overdue_question(parked: Parked, now: float) -> str:
    what = _titles(parked.task.request.description, 0)
    return say("wait.overdue", what=what, time=clock(parked.task.phase_at, now))


def overdue_choices() -> dict[str, str]:
    return {"start": say("choice.start"), "decline": say("choice.decline")}


def woken_line(estimate: Estimate) -> str:
    """With the whole description, since the conversation may have been compacted meanwhile."""
    key = "wait.woken_fit" if estimate.judged.decision.proceed else "wait.woken_ask"
    return say(key, description=estimate.request.description)


def _titles(description: str, more: int) -> str:
    key = "wait.titles" if more else "wait.title"
    return say(key, description=shorten(description, LONGEST_TITLE), more=more)
