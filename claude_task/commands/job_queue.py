"""A job's wait for its turn, and then for room. First come, first served."""

import time

from claude_task.commands.job_report import take_step, tell
from claude_task.live.waiting import POLL_SECONDS
from claude_task.model.job import Job
from claude_task.model.limits.readings import RESET_MARGIN_SECONDS, same_window
from claude_task.store import jobs
from claude_task.store.home import Home
from claude_task.store.summary import load_summary
from claude_task.view.text import say

SOONEST_RETRY_SECONDS = 5
LATEST_RETRY_SECONDS = 300  # a reservation can lapse with no file changing


def wait_for_room(home: Home, job: Job) -> bool:
    """Returns whether the job has started, before its longest wait ran out."""
    deadline = time.time() + job.longest_wait
    if _is_behind_another(home, job):
        tell(say("job.queued"))
    while _is_behind_another(home, job):
        if time.time() >= deadline:
            return False
        time.sleep(POLL_SECONDS)

    told_until = 0.0
    while True:
        report = take_step("start", job)
        if report.has_started or not same_window(report.try_again_at, told_until):
            tell(report.line)
            told_until = report.try_again_at
        if report.has_started or time.time() >= deadline:
            return report.has_started
        _sleep_until_a_change(home, min(deadline, report.try_again_at + RESET_MARGIN_SECONDS))


def _is_behind_another(home: Home, job: Job) -> bool:
    for other in jobs.live_jobs(home):
        if other.id < job.id and other.is_billed == job.is_billed and not jobs.has_started(home, other.id):
            return True
    return False


def _sleep_until_a_change(home: Home, latest: float) -> None:
    """Judging takes a tenth of a second, so it is done only when other work has begun or ended."""
    started_at = time.time()
    before = (jobs.live_jobs(home), load_summary(home))
    while time.time() < min(latest, started_at + LATEST_RETRY_SECONDS):
        time.sleep(POLL_SECONDS)
        may_retry = time.time() - started_at >= SOONEST_RETRY_SECONDS
        if may_retry and (jobs.live_jobs(home), load_summary(home)) != before:
            return
