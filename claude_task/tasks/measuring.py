"""What a task really cost, and what it teaches."""

from claude_task.model.cost.responses import Response, agent_runs, between, main_turns
from claude_task.model.forecast.lessons import lesson_from
from claude_task.model.limits.readings import rise
from claude_task.model.task import lifecycle
from claude_task.model.task.outcome import Actual, Ending, Lesson, Outcome
from claude_task.model.task.task import Task
from claude_task.store.sessions import load_snapshot
from claude_task.tasks.books import Books


def measure(books: Books, task: Task, ending: Ending, ended_at: float) -> Outcome:
    work = books.ledger.task(task, ended_at)
    lesson = Lesson()
    if work and lifecycle.is_under_way(task, work):
        complete = lifecycle.is_complete(task, work, ending, ended_at)
        lesson = lesson_from(work, books.prices, complete, books.prices[task.quote.model].model)
    return Outcome(
        id=task.id,
        session=task.session,
        folder=task.folder,
        started_at=task.started_at,
        ended_at=ended_at,
        ending=ending,
        request=task.request,
        quote=task.quote,
        actual=_actual(books, task, work, ended_at),
        lesson=lesson,
    )


def _actual(books: Books, task: Task, work: list[Response], ended_at: float) -> Actual:
    own = books.tariff.total(work)
    usd = own.usd + _side_requests(books, task, own.usd)
    rises = _rises(books, task)
    has_transcript = bool(books.ledger.session(task.session, task.started_at))
    if not has_transcript:
        minutes = (ended_at - task.started_at) / 60
        return Actual(turns=None, agents=None, minutes=minutes, usd=usd or None, rise=rises)

    points = {}
    for name, standing in books.standings.items():
        if standing.rate:
            points[name] = standing.amount(own)
    return Actual(
        turns=main_turns(work),
        agents=len(agent_runs(work)),
        minutes=lifecycle.active_minutes(task, work),
        usd=usd,
        agents_usd=books.tariff.total(response for response in work if response.agent).usd,
        rise=rises,
        points=points,
    )


def _rises(books: Books, task: Task) -> dict[str, float]:
    rises = {}
    for window, before in task.readings.items():
        after = books.readings.get(window)
        if after and after.at > task.started_at:
            points = rise(before.level, after.level)
            if points is not None:
                rises[window] = points
    return rises


def _side_requests(books: Books, task: Task, own_usd: float) -> float:
    """What the status line counted and no transcript holds: titles, suggestions, summaries.

    The status line lags at both ends of a task, so its rise is compared with the responses of its own
    period, not with the task's.
    """
    snapshot = load_snapshot(books.home, task.session)
    if not snapshot or not task.counter:
        return 0
    period = between(books.ledger.session(task.session, task.started_at), task.counter.at, snapshot.at)
    in_transcripts = books.tariff.total(period).usd
    unwritten = max(0, snapshot.usd - task.counter.usd - in_transcripts)
    if in_transcripts > own_usd:  # the period holds other work too
        return unwritten * own_usd / in_transcripts
    return unwritten
