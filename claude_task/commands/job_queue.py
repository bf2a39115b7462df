"""A job's wait for its turn, and then for room. First come, first served."""

import time

from claude_task.client.environment import current_job
from claude_task.commands.job_report import take_step, tell
from claude_task.model.job import Job
from claude_task.model.limits.readings import RESET_MARGIN_SECONDS, same_window
from claude_task.stops.job_pauses import final_stop
from claude_task.store import job_order, jobs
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
        self._until = 0.0

    def for_room(self) -> bool:
        """Returns whether the job has started, before its longest wait ran out or it was cancelled."""
        step = "arrive"
        while True:
            judged_on = _circumstances(self._home)  # before judging, so that no change slips between the two
            report = take_step(step, self._job)
            step = "start"
            if report.has_started or (report.try_again_at and time.time() >= self._deadline):
                tell(report.line)
                return report.has_started
            if report.try_again_at:
                if not same_window(report.try_again_at, self._until):
                    tell(report.line)
                    tell(say("job.waiting", time=clock(self._deadline, time.time())))
                self._until = report.try_again_at
                self._noted_at = 0
                self._for_a_change(judged_on, min(self._deadline, self._until + RESET_MARGIN_SECONDS))
            if not self._for_its_turn():
                return False

    def _for_its_turn(self) -> bool:
        told = ""
        while not self._is_cancelled() and (obstacle := self._obstacle()):
            if obstacle != told:
                tell(say(obstacle, time=clock(self._deadline, time.time())))
                told = obstacle
            if self._polled_at >= max(self._deadline, self._woke_at + AFTER_WAKING_SECONDS):
                return False
            self._sleep()
        return not self._is_cancelled()

    def _obstacle(self) -> str:
        """The catalogue's key for it. Copies of one cron line would otherwise share a working tree."""
        if job_order.waiting_ahead(self._home, self._job, time.time()):
            return "job.queued"
        if any(other.id != current_job() for other in job_order.running_beside(self._home, self._job)):
            return "job.folder"
        return ""

    def _is_cancelled(self) -> bool:
        return final_stop(self._home, self._job) is not None

    def _for_a_change(self, judged_on: set[str], latest: float) -> None:
        """Judging costs a process, so it is done again only when there may be more room."""
        started_at = time.time()
        while time.time() < min(latest, started_at + LATEST_RETRY_SECONDS) and not self._is_cancelled():
            self._sleep()
            if time.time() - started_at >= SOONEST_RETRY_SECONDS and _circumstances(self._home) != judged_on:
                return

    def _sleep(self) -> None:
        if abs(time.time() - self._noted_at) >= job_order.SILENT_SECONDS / 4:
            self._noted_at = time.time()
            job_order.note_waiting(self._home, self._job, job_order.Waiting(self._noted_at, self._until))
        time.sleep(POLL_SECONDS)
        has_slept = abs(time.time() - self._polled_at) >= job_order.SILENT_SECONDS / 2
        self._polled_at = time.time()
        if has_slept:  # with the machine, so the jobs ahead need a moment to show that they still wait
            self._woke_at = self._polled_at
            self._sleep()


def _circumstances(home: Home) -> set[str]:
    """The work that is under way or in the queue, and the windows that are in force."""
    circumstances = set(load_summary(home).banners)
    for job in jobs.live_jobs(home):
        circumstances.add(f"{job.id} {jobs.has_started(home, job.id)} {job_order.place_of(home, job)}")
    for account in load_accounts(home, time.time()):
        for reading in account.readings.values():
            circumstances.add(f"{reading.window} {round(reading.resets_at / 60)}")
    return circumstances
