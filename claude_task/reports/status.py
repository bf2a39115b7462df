"""`status`: the limits now, the open tasks, and what has been learned."""

from msgspec import Struct

from claude_task.books.books import Books
from claude_task.books.conversations import find_conversation
from claude_task.books.pace import pace_of
from claude_task.client.caller import Caller
from claude_task.model.cost.conversation import Conversation
from claude_task.model.cost.cost import Cost
from claude_task.model.forecast.habits import TYPICAL_TURNS, Habits
from claude_task.model.forecast.workload import Agent
from claude_task.model.job import job_behind
from claude_task.model.limits.calendar import period_around
from claude_task.model.limits.pace import Pace
from claude_task.model.limits.standing import Standing, Standings
from claude_task.model.task.phase import State, state_of
from claude_task.model.task.task import Task
from claude_task.store.home import Home
from claude_task.tasks.opening import read_books, viewed


class Progress(Struct, frozen=True):
    """Of an open or a parked task."""

    task: Task
    state: State
    spent: Cost
    to_come: Cost
    points_to_come: dict[str, float]  # by window, where its rate is known
    parked_until: float | None


class Status(Struct, frozen=True):
    now: float
    standings: Standings
    off_until: float
    billed_today: float
    pace: Pace | None
    tasks: list[Progress]
    habits: Habits
    conversation: Conversation  # that the prices are for
    turn: Cost
    agent: Cost

    def points_per_usd(self, window: str) -> float | None:
        """For a turn of this conversation. The meter does not follow list price, so other work differs."""
        standing = self.standings.get(window)
        if standing and standing.rate:
            return standing.amount(self.turn) / self.turn.usd
        return None


def status(home: Home, caller: Caller, now: float) -> Status:
    books = viewed(read_books(home, caller.session, now))
    conversation = find_conversation(books, caller)._replace(fast=False)
    forecaster = books.forecaster(caller.session, conversation)
    tasks = [_progress(books, task) for task in books.board.tasks.values()]
    tasks += [_progress(books, parked.task, parked.until) for parked in books.board.waiting()]
    return Status(
        now=now,
        standings=books.standings(caller.session, caller.headless) | books.budget_standings(),
        off_until=books.off_until(caller),
        billed_today=books.billed_today,
        pace=pace_of(books, caller.session),
        tasks=tasks,
        habits=forecaster.habits,
        conversation=conversation,
        turn=forecaster.turns(conversation, 1),
        agent=forecaster.agent(conversation, Agent(), TYPICAL_TURNS),
    )


def even_pace(standing: Standing, now: float) -> float:
    """Where the limit would stand if it were spent evenly over its period."""
    start = standing.resets_at - standing.limit.seconds
    if standing.limit.is_budget:
        start = period_around(standing.limit.name, now).start
    return standing.limit.stops_at * max(0, now - start) / (standing.resets_at - start)


def _progress(books: Books, task: Task, parked_until: float | None = None) -> Progress:
    work = books.ledger.task(task)
    tariff = books.tariff(task.session)
    spent = tariff.total(work)
    to_come = task.quote.cost.minus(spent).at_least(Cost())
    if not parked_until:  # a task that has outrun its quote may reserve more
        to_come = to_come.at_least(books.reservations.of_session(task.session, tariff))
    points = {}
    for name, standing in books.standings(task.session).items():
        if standing.rate and not standing.limit.is_budget:
            points[name] = standing.amount(to_come)
    is_queued = job_behind(task.session) and not task.may_start
    return Progress(
        task, "parked" if is_queued else state_of(task.phase), spent, to_come, points, parked_until
    )
