"""Starts a job's task when it fits, and settles it when its command has ended."""

from statistics import median

from msgspec.structs import replace

from claude_task.books.books import Books
from claude_task.books.subagents import read_agents
from claude_task.client.caller import Caller
from claude_task.errors import UserError
from claude_task.model.cost.cost import Cost
from claude_task.model.decision.judgement import judge
from claude_task.model.decision.verdict import Decision
from claude_task.model.job import EMPTY_WINDOW, Job, job_behind
from claude_task.model.limits.purse import BILLED, Purse
from claude_task.model.limits.standing import leaving_its_reserve
from claude_task.model.task.outcome import Outcome
from claude_task.model.task.task import Request
from claude_task.store import jobs
from claude_task.store.accounts import is_probe_due
from claude_task.store.home import Home
from claude_task.store.job_order import waiting_ahead
from claude_task.tasks.estimate import Estimate, open_task, why_no_reading, workload_for
from claude_task.tasks.opening import open_books, opened, read_books
from claude_task.tasks.settlement import settle


def arrive(home: Home, caller: Caller, job: Job, now: float) -> Estimate | None:
    """None if it has to queue. Its task is open from now on, so that it leaves a line however it ends."""
    books = read_books(home, job.session, now)
    purse = _likely_purse(books, caller, job)
    if purse is not None:
        jobs.save_purse(home, job, purse, now)
    if job.is_bare and (books.rules.has_a_line or job.reserve):
        raise UserError("error.job_bare")
    if books.has_unread_budget and purse == BILLED:
        raise UserError("error.job_budget", problem=books.config_problem)
    is_probe = is_probe_due(home, jobs.account_of_job(home, job, now), now)
    may_start = is_probe or bool(caller.job) or not waiting_ahead(home, job, now)
    estimate = try_to_start(home, caller, job, now, may_start, is_probe)
    return estimate if may_start else None


def try_to_start(
    home: Home, caller: Caller, job: Job, now: float, may_start: bool = True, is_probe: bool = False
) -> Estimate:
    """The job has started if the estimate's decision is to proceed. A probe renews an old reading."""
    caller = caller._replace(session=job.session, is_claude=False, attended=False, headless=True)
    books = read_books(home, job.session, now)
    known_agents = read_agents(books, caller)
    with opened(books):
        _clear_away_killed(books)
        request, past_runs = _request(books, job)
        workload = replace(workload_for(books, caller, request, known_agents), past_runs=past_runs)
        situation = books.situation(caller, own_work=Cost())
        situation = replace(situation, standings=leaving_its_reserve(situation.standings, job))
        judged = judge(books.forecaster(job.session, workload.conversation), situation, workload)
        if _is_too_large_for_any_window(judged.decision):
            judged = judged.let_through("job")
        elif is_probe and not judged.decision.proceed:
            judged = judged.let_through("old_reading")
        if not may_start:
            judged = replace(judged, decision=replace(judged.decision, proceed=False))
        estimate = Estimate(request, judged, [], now, job.session, why_no_reading(books, job.session))
        open_task(books, caller, estimate, job.id)
        if judged.decision.proceed:
            jobs.mark_started(home, job.id)
        return estimate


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


def _likely_purse(books: Books, caller: Caller, job: Job) -> Purse | None:
    """Until one of its sessions shows it."""
    if caller.has_a_key:
        return BILLED
    for outcome in reversed(_past_runs(books, job)):
        if outcome.actual.turns:
            return outcome.actual.purse
    return None


def _past_runs(books: Books, job: Job) -> list[Outcome]:
    history = books.workspace.history
    return [run for run in history if job_behind(run.session) and run.request.description == job.description]


def _request(books: Books, job: Job) -> tuple[Request, list[Cost]]:
    """A job that has run before is forecast from its own runs, whatever size it declares."""
    costs = []
    turns = []
    for outcome in _past_runs(books, job):
        if outcome.lesson.complete and outcome.actual.usd and outcome.actual.turns:
            costs.append(Cost(outcome.actual.usd, outcome.actual.load))
            turns.append(outcome.actual.turns)
    if turns:
        return Request(job.description, job.minutes, round(median(turns)), model=job.model), costs
    if job.minutes is None and job.turns is None:
        raise UserError("error.job_size")
    return Request(job.description, job.minutes, job.turns, model=job.model), []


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
