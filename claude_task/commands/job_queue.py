"""A job's wait for its turn, and then for room. First come, first served."""

import time

from claude_task.commands.job_report import take_step, tell
from claude_task.model.job import Job
from claude_task.model.limits.readings import RESET_MARGIN_SECONDS, same_window
from claude_task.store import jobs
from claude_task.store.accounts import load_accounts
from claude_task.store.home import Home
from claude_task.store.summary import load_summary
from claude_task.view.numbers import clock
from claude_task.view.text import say

POLL_SECONDS = 1
SOONEST_RETRY_SECONDS = 2
LATEST_RETRY_SECONDS = 300  # a reservation can lapse with no file changing


def wait_for_room(home: Home, job: Job) -> bool:
    """Returns whether the job has started, before its longest wait ran out."""
    deadline = time.time() + job.longest_wait
    if not _wait_for_turn(home, job, deadline):
        return False

    told_until = 0.0
    while True:
        judged_on = _circumstances(home)  # before judging, so that no change slips between the two
        report = take_step("start", job)
        if report.has_started or time.time() >= deadline:
            tell(report.line)
            return report.has_started
        if not same_window(report.try_again_at, told_until):
            tell(report.line)
            tell(say("job.waiting", time=clock(deadline, time.time())))
            told_until = report.try_again_at
        _sleep_until_a_change(home, judged_on, min(deadline, report.try_again_at + RESET_MARGIN_SECONDS))


def _wait_for_turn(home: Home, job: Job, deadline: float) -> bool:
    if not _is_behind_another(home, job):
        return True
    take_step("check", job)  # bad input must not come to light hours from now
    tell(say("job.queued", time=clock(deadline, time.time())))
    while _is_behind_another(home, job):
        if time.time() >= deadline:
            return False
        time.sleep(POLL_SECONDS)
    return True


def _is_behind_another(home: Home, job: Job) -> bool:
    for other in jobs.live_jobs(home):
        if other.id < job.id and other.is_billed == job.is_billed and not jobs.has_started(home, other.id):
            return True
    return False


def _sleep_until_a_change(home: Home, judged_on: set[str], latest: float) -> None:
    """Judging costs a process, so it is done again only when there may be more room."""
    started_at = time.time()
    while time.time() < min(latest, started_at + LATEST_RETRY_SECONDS):
        time.sleep(POLL_SECONDS)
        if time.time() - started_at >= SOONEST_RETRY_SECONDS and _circumstances(home) != judged_on:
            return


def _circumstances(home: Home) -> set[str]:
    """The work that is under way, and the windows that are in force."""
    circumstances = set(load_summary(home).banners)
    for job in jobs.running_jobs(home):
        circumstances.add(job.id)
    for account in load_accounts(home, time.time()):
        for reading in account.readings.values():
            circumstances.add(f"{reading.window} {round(reading.resets_at / 60)}")
    return circumstances
