"""What a task really cost, and what it teaches."""

from msgspec.structs import replace

from claude_task.books.books import Books
from claude_task.model.cost.responses import Response, agent_runs, between, main_turns
from claude_task.model.cost.tariff import Tariff
from claude_task.model.forecast.lessons import lesson_from
from claude_task.model.limits.limit import DAY
from claude_task.model.limits.purse import BILLED
from claude_task.model.limits.readings import rise
from claude_task.model.task import lifecycle
from claude_task.model.task.outcome import Actual, Ending, Lesson, Outcome
from claude_task.model.task.task import Task
from claude_task.store.accounts import account_home
from claude_task.store.prices import load_prices
from claude_task.store.readings import logged_after
from claude_task.store.sessions import load_snapshot

READING_LAG_SECONDS = 60  # from the start of a response to the status line after it


def measure(books: Books, task: Task, ending: Ending, ended_at: float) -> Outcome:
    work = books.ledger.task(task, ended_at)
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
        lesson=_lesson(books, task, work, ending, ended_at),
    )


def has_late_rows(books: Books, task: Task, outcome: Outcome) -> bool:
    """Whether more of its work has reached the disk since it was measured."""
    work = books.ledger.task(task, outcome.ended_at)
    new_turns = main_turns(work) - (outcome.actual.turns or 0)
    if new_turns:
        return new_turns > 0
    return _lesson(books, task, work, outcome.ending, outcome.ended_at) != outcome.lesson


def _lesson(books: Books, task: Task, work: list[Response], ending: Ending, ended_at: float) -> Lesson:
    if not work or not (task.may_start or lifecycle.has_begun(task, work)):
        return Lesson()
    complete = lifecycle.is_complete(task, work, ending, ended_at)
    lesson = lesson_from(work, books.prices, complete, books.prices[task.quote.model].model)
    own = books.tariff(task.session).total(lifecycle.surely_its_own(task, work, ending))
    return replace(lesson, overran=own.usd > task.quote.usd_high)


def _actual(books: Books, task: Task, work: list[Response], ended_at: float) -> Actual:
    tariff = books.tariff(task.session)
    in_transcripts = tariff.total(work).usd
    usd = in_transcripts + _side_requests(books, task, in_transcripts)
    cut_off = lifecycle.was_cut_off(task, ended_at)
    has_transcript = bool(work or books.ledger.session(task.session, task.started_at - DAY))
    if not has_transcript:
        minutes = max(0, ended_at - task.started_at) / 60
        rises = _rises(books, task, ended_at)
        return Actual(turns=None, agents=None, minutes=minutes, usd=usd or None, rise=rises, cut_off=cut_off)

    by_purse = books.purses.split(work)
    on_plan = tariff.total(by_purse.get(books.purses.of_session(task.session), []))
    headless = any(response.headless for response in work)
    points = {}
    for name, standing in books.metering(task.session).standings(books.rules, headless, task.session).items():
        if standing.rate:
            points[name] = standing.amount(on_plan)
    worked_until = ended_at
    if work:
        worked_until = work[-1].at
    return Actual(
        turns=main_turns(work),
        agents=len(agent_runs(work)),
        minutes=lifecycle.active_minutes(task, work),
        usd=usd,
        agents_usd=tariff.total(response for response in work if response.agent).usd,
        rise=_rises(books, task, worked_until),
        points=points,
        load=tariff.total(work).load,
        billed_usd=tariff.total(by_purse.get(BILLED, [])).usd,
        purse=None if task.had_a_key else max(by_purse, key=lambda purse: len(by_purse[purse]), default=None),
        cut_off=cut_off,
    )


def _rises(books: Books, task: Task, worked_until: float) -> dict[str, float]:
    """A task can settle long after its work, so the log says where the meter stood then."""
    account = books.metering(task.session).account
    if account.heard_at <= task.started_at:
        return {}
    at_the_end = dict(task.readings)
    for reading in logged_after(account_home(books.home, account.id), task.started_at):
        is_its_last = reading.session == task.session and reading.at <= worked_until + READING_LAG_SECONDS
        if reading.at <= worked_until or is_its_last:
            at_the_end[reading.window] = reading
    rises = {}
    for window, before in task.readings.items():
        points = rise(before.level, at_the_end[window].level)
        if points is not None:
            rises[window] = points
    return rises


def _side_requests(books: Books, task: Task, own_usd: float) -> float:
    """What the status line counted and no transcript holds: titles, suggestions, summaries.

    The status line lags at both ends of a task, so its rise is compared with the responses of its own
    period, not with the task's. The client counts at list prices, whatever config.toml says.
    """
    snapshot = load_snapshot(books.home, task.session)
    if not snapshot or not task.counter:
        return 0
    period = between(books.ledger.session(task.session, task.counter.at), task.counter.at, snapshot.at)
    unwritten = max(0, snapshot.usd - task.counter.usd - Tariff(load_prices({})).total(period).usd)
    in_period = books.tariff(task.session).total(period).usd
    if in_period > own_usd:  # the period holds other work too
        return unwritten * own_usd / in_period
    return unwritten
