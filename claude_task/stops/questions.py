"""The one question that the plugin asks about a `confirm`, and carrying out its answer."""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from claude_task.books.books import Books
from claude_task.client.environment import Caller
from claude_task.model.limits.limit import LONGEST_WAIT
from claude_task.model.limits.readings import RESET_MARGIN_SECONDS
from claude_task.model.task.task import Task
from claude_task.stops.approval import say_yes
from claude_task.store.home import Home
from claude_task.tasks.closing import drop
from claude_task.tasks.estimate import Estimate
from claude_task.tasks.opening import opened, read_books
from claude_task.tasks.revisiting import agents_of_open_task, revisit
from claude_task.tasks.waits import park


class Question(NamedTuple):
    task: Task
    estimate: Estimate

    @property
    def starts_at(self) -> float | None:
        """When the question is withdrawn and the work starts, if nobody has answered."""
        relief = self.estimate.relief
        if relief and relief.verdict == "ok" and relief.at - self.estimate.now <= LONGEST_WAIT:
            return relief.at + RESET_MARGIN_SECONDS
        return None


class Resolution(NamedTuple):
    how: Literal["yes", "fits", "reset", "parked", "declined"]
    now: float
    until: float = 0


def ask(home: Home, caller: Caller, now: float, again_about: str = "") -> Question | Resolution | None:
    """`again_about` is the id of a task whose question was withdrawn."""
    books = read_books(home, caller.session, now)
    known_agents = agents_of_open_task(books, caller)
    with opened(books):
        task = books.board.tasks.get(caller.session)
        if task is None or not (task.to_ask or task.id == again_about):
            return None
        task, estimate = revisit(books, caller, task, known_agents)
        if not estimate.judged.decision.proceed:
            return Question(task, estimate)
        books.board.put(replace(task, approved=estimate.judged.decision.verdict))
        if again_about:
            return Resolution("reset", now)
        return Resolution("fits", now)


def take_answer(
    home: Home, caller: Caller, task_id: str, choice: str, now: float
) -> Question | Resolution | None:
    books = read_books(home, caller.session, now)
    known_agents = agents_of_open_task(books, caller)
    with opened(books):
        task = books.board.tasks.get(caller.session)
        if task is None or task.id != task_id:
            return None
        if choice == "decline":
            drop(books, task)
            return Resolution("declined", now)
        if choice == "wait":
            task, estimate = revisit(books, caller, task, known_agents)
            if estimate.relief is None:  # the reset came while the question was up
                return _after_a_late_wait(books, task, estimate)
            park(books, task, estimate.relief.at)
            return Resolution("parked", now, estimate.relief.at)

        estimate = say_yes(books, caller, task, known_agents, until_reset=choice == "start_until_reset")
        if estimate.has_worsened:
            return Question(books.board.tasks[caller.session], estimate)
        return Resolution("yes", now)


def _after_a_late_wait(books: Books, task: Task, estimate: Estimate) -> Question | Resolution:
    if estimate.judged.decision.proceed:
        return Resolution("fits", books.now)
    return Question(task, estimate)
