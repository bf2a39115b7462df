"""Holds a job's next request while a limit is too close, so that the job does not fail on it."""

import time

from claude_task.live.outlook import Outlook, account_of
from claude_task.live.waiting import POLL_SECONDS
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
    started_at = time.time()
    running = jobs.count_running(home)
    for window, reading in outlook.readings.items():
        if abs(started_at - reading.at) >= FRESH_SECONDS:
            continue
        room = room_to_keep(reading.limit, outlook.trails[window], outlook.burns[window], running)
        stop_at = FULL - job.reserve_of(reading.limit) - room
        while reading.used >= stop_at and time.time() < reading.resets_at + RESET_MARGIN_SECONDS:
            if time.time() - started_at >= job.longest_wait:
                return reading
            jobs.note_hold(home, job_id, reading)
            time.sleep(POLL_SECONDS)
            if jobs.load_job(home, job_id) is None:
                return None
            reading = account_of(home, outlook.snapshot, time.time()).readings.get(window, reading)
    return None
