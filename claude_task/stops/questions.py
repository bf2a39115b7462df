"""The one question that the plugin asks about a task that may not proceed, and carrying out its answer."""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from claude_task.books.books import Books
from claude_task.client.caller import Caller
from claude_task.model.decision.alternatives import FOR_CLAUDE, Alternative
from claude_task.model.stop import Stop, ends_at, goes_on_at
from claude_task.model.task.changing import changed
from claude_task.model.task.task import Task
from claude_task.stops.approval import say_yes
from claude_task.stops.parking import park
from claude_task.stops.register import Register
from claude_task.store.home import Home
from claude_task.tasks.closing import drop
from claude_task.tasks.estimate import Estimate
from claude_task.tasks.opening import open_books
from claude_task.tasks.revisiting import approve_task, estimate_again, take_up

OFFER = "offer"


class Question(NamedTuple):
    stop: Stop
    estimate: Estimate
    earlier: Stop | None = None  # what the user was shown before, if the question has come back

    @property
    def offer(self) -> Alternative | None:
        """The best that Claude can carry out."""
        return next((other for other in self.estimate.alternatives if other.kind in FOR_CLAUDE), None)

    @property
    def starts_at(self) -> float | None:
        """When the question is withdrawn and the work starts, if nobody has answered."""
        if self.estimate.relief and self.estimate.relief.verdict == "ok":
            return goes_on_at(self.stop, self.estimate.now)
        return None


class Resolution(NamedTuple):
    how: Literal["yes", "fits", "reset", "parked", "declined", "changed"]
    now: float
    until: float = 0
    estimate: Estimate | None = None  # of the task that starts


def ask(
    home: Home, caller: Caller, now: float, shown: Stop | None = None, choice: str = ""
) -> Question | Resolution | None:
    """`shown` is what the last question was about. It comes with no choice if that was withdrawn."""
    with open_books(home, caller.session, now) as books:
        task = books.board.tasks.get(caller.session)
        if task is None or (shown and shown.subject != task.id):
            return None
        if choice == "decline":
            drop(books, task)
            return Resolution("declined", now)
        if choice == "start":
            estimate = say_yes(books, caller, task, shown)
            if estimate.has_worsened:
                return Question(estimate.as_stop(task), estimate, shown)
            return Resolution("yes", now, estimate=estimate)
        if choice.startswith(OFFER):
            return _take_offer(books, caller, task, shown, choice)
        return _judge_afresh(books, caller, task, shown, waits=choice == "wait")


def name_of(offer: Alternative) -> str:
    """The choice's name holds all that the user was shown of it."""
    return f"{OFFER}:{offer.kind}:{offer.value}:{offer.judged.decision.verdict}"


def _take_offer(
    books: Books, caller: Caller, task: Task, shown: Stop | None, choice: str
) -> Question | Resolution:
    _, kind, value, verdict = choice.split(":")
    task = replace(task, request=changed(task.request, kind, value))
    estimate = estimate_again(books, caller, task)
    task = take_up(books, caller, task, estimate)
    register = Register(books)
    stop = register.record(estimate.as_stop(task))
    if not estimate.judged.decision.proceed:
        if stop.verdict != verdict or stop.extra_usage:
            return Question(stop, estimate, shown)
        register.grant(stop._replace(causes=[]))  # for this task alone, since no more was offered
    approve_task(books, task)
    return Resolution("changed", books.now, estimate=estimate)


def _judge_afresh(
    books: Books, caller: Caller, task: Task, shown: Stop | None, waits: bool
) -> Question | Resolution:
    estimate = estimate_again(books, caller, task)
    task = take_up(books, caller, task, estimate)
    register = Register(books)
    stop = register.record(estimate.as_stop(task))
    has_reset = shown is not None and books.now >= ends_at(shown)
    if estimate.judged.decision.proceed and (has_reset or not waits):
        return Resolution("reset" if has_reset and not waits else "fits", books.now, estimate=estimate)
    if waits and shown:
        until = ends_at(stop if stop.causes and not estimate.judged.decision.proceed else shown)
        return Resolution("parked", books.now, park(books, task, until).until)
    if register.lets_through(stop):  # by `--approve` from a terminal
        approve_task(books, task)
        return Resolution("yes", books.now, estimate=estimate)
    return Question(stop, estimate, shown)
