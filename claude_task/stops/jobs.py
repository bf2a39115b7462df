"""Starts a job's task when it fits, and settles it when its command has ended."""

from statistics import median

from msgspec.structs import replace

from claude_task.books.books import Books
from claude_task.books.subagents import read_agents
from claude_task.client.environment import Caller
from claude_task.errors import UserError
from claude_task.model.cost.load import Cost
from claude_task.model.decision.judgement import judge
from claude_task.model.decision.verdict import Decision, Situation
from claude_task.model.job import EMPTY_WINDOW, Job, job_behind
from claude_task.model.limits.purse import BILLED, Stay
from claude_task.model.session import Snapshot
from claude_task.model.task.outcome import Outcome
from claude_task.model.task.task import Request
from claude_task.store import jobs
from claude_task.store.home import Home
from claude_task.store.sessions import save_snapshot
from claude_task.tasks.estimate import Estimate, open_task, why_no_reading, workload_for
from claude_task.tasks.opening import open_books, opened, read_books
from claude_task.tasks.settlement import settle


def try_to_start(home: Home, caller: Caller, job: Job, now: float) -> Estimate:
    """The job has started if the estimate's decision is to proceed."""
    caller = caller._replace(session=job.session, is_claude=False, attended=False, headless=True, job="")
    if job.is_billed:
        save_snapshot(home, Snapshot(job.session, now, stays=[Stay(0, BILLED)]))
    books = read_books(home, job.session, now)
    known_agents = read_agents(books, caller)
    with opened(books):
        _clear_away_killed(books)
        request, past_runs = _request(books, job)
        workload = replace(workload_for(books, caller, request, known_agents), past_runs=past_runs)
        situation = _leaving_its_reserve(books.situation(caller, own_work=Cost()), job)
        judged = judge(books.forecaster(job.session, workload.conversation), situation, workload)
        if _is_too_large_for_any_window(judged.decision):
            judged = judged.let_through("job")
        estimate = Estimate(request, judged, [], now, job.session, why_no_reading(books, job.session))
        if judged.decision.proceed:
            open_task(books, caller, estimate)
            jobs.mark_started(home, job.id)
        return estimate


def require_size(home: Home, job: Job, now: float) -> None:
    with open_books(home, job.session, now) as books:
        _request(books, job)


def end_job(home: Home, job: Job, succeeded: bool, now: float) -> Outcome | None:
    with open_books(home, job.session, now) as books:
        task = books.board.tasks.get(job.session)
        if task is None:
            return None
        if succeeded:
            settle(books, task, "done", now)
        else:
            settle(books, task, "failed", now)
        return books.workspace.recorded.get(task.id)


def _request(books: Books, job: Job) -> tuple[Request, list[Cost]]:
    """A job that has run before is forecast from its own runs, whatever size it declares."""
    costs = []
    turns = []
    for outcome in books.workspace.history:
        is_same_job = job_behind(outcome.session) and outcome.request.description == job.description
        if is_same_job and outcome.lesson.complete and outcome.actual.usd and outcome.actual.turns:
            costs.append(Cost(outcome.actual.usd, outcome.actual.load))
            turns.append(outcome.actual.turns)
    if turns:
        return Request(job.description, job.minutes, round(median(turns)), model=job.model), costs
    if job.minutes is None and job.turns is None:
        raise UserError("error.job_size")
    return Request(job.description, job.minutes, job.turns, model=job.model), []


def _leaving_its_reserve(situation: Situation, job: Job) -> Situation:
    standings = {}
    for name, standing in situation.standings.items():
        limit = standing.limit.with_reserve(job.reserve_of(standing.limit))
        standings[name] = replace(standing, limit=limit)
    return replace(situation, standings=standings)


def _is_too_large_for_any_window(decision: Decision) -> bool:
    """Such a job starts on an empty window, and is held when it has filled it."""
    if decision.verdict != "refuse":
        return False
    for cause in decision.causes:
        if cause.standing.used + cause.others > EMPTY_WINDOW * cause.limit.hundredth:
            return False
    return True


def _clear_away_killed(books: Books) -> None:
    """Opening the books has settled their tasks."""
    for job_id in jobs.job_ids(books.home):
        if jobs.was_killed(books.home, job_id):
            jobs.remove(books.home, job_id)
