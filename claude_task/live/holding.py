"""Holds a job's next request while a limit is too close, so that the job does not fail on it."""

import time

from claude_task.live.outlook import Outlook
from claude_task.live.waiting import POLL_SECONDS
from claude_task.model.job import EMPTY_WINDOW
from claude_task.model.limits.landing import room_to_keep
from claude_task.model.limits.readings import FRESH_SECONDS, RESET_MARGIN_SECONDS, Reading
from claude_task.model.limits.rules import has_reached
from claude_task.model.summary import Summary
from claude_task.store import jobs
from claude_task.store.accounts import account_of
from claude_task.store.home import Home
from claude_task.store.summary import load_summary


def hold_job(home: Home, job_id: str, session: str, outlook: Outlook, summary: Summary) -> Reading | None:
    """Returns the reading of a limit that was still too close when the job's longest wait ran out."""
    job = jobs.load_job(home, job_id)
    if job is None:  # its runner has gone
        return None
    jobs.join(home, job_id, session)
    halted_on = jobs.halt_of(home, job_id)
    if halted_on:  # or each of its other sessions and agents would wait as long again
        return halted_on

    started_at = time.time()
    in_flight = _most_in_flight(home, job.is_billed)
    for window, reading in outlook.readings.items():
        limit = outlook.limits[window]
        if job.is_billed and not limit.is_budget:  # until its first response, it is taken to be on the plan
            continue
        if abs(started_at - reading.at) >= FRESH_SECONDS and not has_reached(limit, reading, started_at):
            continue
        room = room_to_keep(limit, outlook.trails[window], outlook.burns[window], in_flight)
        stop_at = limit.stops_at - job.reserve_of(limit) - room
        stop_at = min(max(stop_at, EMPTY_WINDOW * limit.hundredth), limit.stops_at)
        while reading.used >= stop_at and time.time() < reading.resets_at + RESET_MARGIN_SECONDS:
            if time.time() - started_at >= job.longest_wait:
                jobs.note_halt(home, job_id, reading)
                return reading
            jobs.note_hold(home, job_id, reading)
            time.sleep(POLL_SECONDS)
            if not jobs.is_alive(home, job_id):
                return None
            if limit.is_budget:  # it only rises until its period ends, unless the user moves the line
                if load_summary(home).rules != summary.rules:
                    break
            else:
                reading = account_of(home, outlook.snapshot, time.time()).readings.get(window, reading)
    return None


def _most_in_flight(home: Home, is_billed: bool) -> int:
    requests = 0
    for job in jobs.running_jobs(home):
        if job.is_billed == is_billed:
            requests += 1 + jobs.count_agents(home, job.id)
    return requests
