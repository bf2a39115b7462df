"""The one question that the plugin asks about a `confirm`, and carrying out its answer."""

from typing import Literal, NamedTuple

from claude_task.books.books import Books
from claude_task.client.environment import Caller
from claude_task.model.stop import Stop, ends_at, goes_on_at
from claude_task.stops.approval import say_yes
from claude_task.stops.parking import park
from claude_task.stops.register import Register
from claude_task.store.home import Home
from claude_task.tasks.closing import drop
from claude_task.tasks.estimate import Estimate
from claude_task.tasks.opening import open_books
from claude_task.tasks.revisiting import approve_task, estimate_again, take_up


class Question(NamedTuple):
    stop: Stop
    estimate: Estimate

    @property
    def starts_at(self) -> float | None:
        """When the question is withdrawn and the work starts, if nobody has answered."""
        if self.estimate.relief and self.estimate.relief.verdict == "ok":
            return goes_on_at(self.stop, self.estimate.now)
        return None


class Resolution(NamedTuple):
    how: Literal["yes", "fits", "reset", "parked", "declined"]
    now: float
    until: float = 0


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
        if choice in ("start", "start_until_reset"):
            estimate = say_yes(books, caller, task, shown, until_reset=choice == "start_until_reset")
            if estimate.has_worsened:
                return Question(estimate.as_stop(task), estimate)
            return Resolution("yes", now)
        return _judge_afresh(
            books, caller, choice == "wait", has_reset=bool(shown and not choice and now >= ends_at(shown))
        )


def _judge_afresh(books: Books, caller: Caller, waits: bool, has_reset: bool) -> Question | Resolution:
    estimate = estimate_again(books, caller, books.board.tasks[caller.session])
    task = take_up(books, caller, books.board.tasks[caller.session], estimate)
    register = Register(books)
    stop = register.record(estimate.as_stop(task))
    if estimate.judged.decision.proceed:
        return Resolution("reset" if has_reset else "fits", books.now)
    if register.lets_through(stop):  # by `--approve` from a terminal
        approve_task(books, task)
        return Resolution("yes", books.now)
    if waits and estimate.relief:
        return Resolution("parked", books.now, park(books, task, estimate.relief.at).until)
    return Question(stop, estimate)
