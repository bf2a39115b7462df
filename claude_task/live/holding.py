"""Holds a job's next request while a limit is too close, so that the job does not fail on it."""

import time

from claude_task.live.outlook import Outlook, account_of
from claude_task.live.waiting import POLL_SECONDS
from claude_task.model.job import EMPTY_WINDOW
from claude_task.model.limits.landing import room_to_keep
from claude_task.model.limits.limit import FULL
from claude_task.model.limits.readings import FRESH_SECONDS, RESET_MARGIN_SECONDS, Reading
from claude_task.store import jobs
from claude_task.store.home import Home


def hold_job(home: Home, job_id: str, session: str, outlook: Outlook) -> Reading | None:
    """Returns the reading of a limit that was still too close when the job's longest wait ran out."""
    job = jobs.load_job(home, job_id)
    if job is None:  # its runner has gone
        return None
    jobs.join(home, job_id, session)
    if job.is_billed:  # until its first response, a session is taken to be on the plan
        return None
    halted_on = jobs.halt_of(home, job_id)
    if halted_on:  # or each of its other sessions and agents would wait as long again
        return halted_on

    started_at = time.time()
    in_flight = _most_in_flight(home)
    for window, reading in outlook.readings.items():
        if abs(started_at - reading.at) >= FRESH_SECONDS:
            continue
        room = room_to_keep(reading.limit, outlook.trails[window], outlook.burns[window], in_flight)
        stop_at = max(EMPTY_WINDOW, FULL - job.reserve_of(reading.limit) - room)
        while reading.used >= stop_at and time.time() < reading.resets_at + RESET_MARGIN_SECONDS:
            if time.time() - started_at >= job.longest_wait:
                jobs.note_halt(home, job_id, reading)
                return reading
            jobs.note_hold(home, job_id, reading)
            time.sleep(POLL_SECONDS)
            if not jobs.is_alive(home, job_id):
                return None
            reading = account_of(home, outlook.snapshot, time.time()).readings.get(window, reading)
    return None


def _most_in_flight(home: Home) -> int:
    requests = 0
    for job in jobs.running_jobs(home):
        if not job.is_billed:
            requests += 1 + jobs.count_agents(home, job.id)
    return requests
