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
AFTER_WAKING_SECONDS = 120  # for a queue to move, when the machine has slept past a job's deadline
SOONEST_RETRY_SECONDS = 2
LATEST_RETRY_SECONDS = 300  # a reservation can lapse with no file changing


class Wait:
    def __init__(self, home: Home, job: Job) -> None:
        self._home = home
        self._job = job
        self._polled_at = time.time()
        self._deadline = self._polled_at + job.longest_wait
        self._woke_at = 0.0
        self._noted_at = 0.0

    def for_room(self) -> bool:
        """Returns whether the job has started, before its longest wait ran out."""
        told_until = 0.0
        step = "arrive"
        while True:
            judged_on = _circumstances(self._home)  # before judging, so that no change slips between the two
            report = take_step(step, self._job)
            step = "start"
            if not report.has_started and not report.try_again_at:
                if not self._for_its_turn():
                    return False
                continue
            if report.has_started or time.time() >= self._deadline:
                tell(report.line)
                return report.has_started
            if not same_window(report.try_again_at, told_until):
                tell(report.line)
                tell(say("job.waiting", time=clock(self._deadline, time.time())))
                told_until = report.try_again_at
            self._for_a_change(judged_on, min(self._deadline, report.try_again_at + RESET_MARGIN_SECONDS))

    def _for_its_turn(self) -> bool:
        tell(say("job.queued", time=clock(self._deadline, time.time())))
        while jobs.waiting_ahead(self._home, self._job, time.time()):
            if self._polled_at >= max(self._deadline, self._woke_at + AFTER_WAKING_SECONDS):
                return False
            self._sleep()
        return True

    def _for_a_change(self, judged_on: set[str], latest: float) -> None:
        """Judging costs a process, so it is done again only when there may be more room."""
        started_at = time.time()
        while time.time() < min(latest, started_at + LATEST_RETRY_SECONDS):
            self._sleep()
            if time.time() - started_at >= SOONEST_RETRY_SECONDS and _circumstances(self._home) != judged_on:
                return

    def _sleep(self) -> None:
        if abs(time.time() - self._noted_at) >= jobs.SILENT_SECONDS / 4:
            self._noted_at = time.time()
            jobs.note_waiting(self._home, self._job.id, self._noted_at)
        time.sleep(POLL_SECONDS)
        has_slept = abs(time.time() - self._polled_at) >= jobs.SILENT_SECONDS / 2
        self._polled_at = time.time()
        if has_slept:  # with the machine, so the jobs ahead need a moment to show that they still wait
            self._woke_at = self._polled_at
            self._sleep()


def _circumstances(home: Home) -> set[str]:
    """The work that is under way, and the windows that are in force."""
    circumstances = set(load_summary(home).banners)
    for job in jobs.running_jobs(home):
        circumstances.add(job.id)
    for account in load_accounts(home, time.time()):
        for reading in account.readings.values():
            circumstances.add(f"{reading.window} {round(reading.resets_at / 60)}")
    return circumstances
