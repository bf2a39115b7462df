"""A running job's stop. It is kept in the job's folder, where its runner and all its sessions see it."""

from contextlib import suppress

from claude_task.model.job import Job
from claude_task.model.limits.readings import RESET_MARGIN_SECONDS, same_window
from claude_task.model.step import Step
from claude_task.model.stop import Stop, ends_at, in_turn
from claude_task.store import jobs
from claude_task.store.home import Home
from claude_task.store.job_order import is_ahead


def pause_job(home: Home, job: Job, stop: Stop, now: float, longest_wait: float) -> Step:
    """Once it has waited that long since `stop.at`, the job is over, and its runner ends the command."""
    stop = stop._replace(kind="job", subject=job.id)
    deadline = stop.at + longest_wait
    if now >= deadline:
        with suppress(OSError):
            jobs.save_stop(home, stop._replace(answer="stop"))
        return Step("end", stop)
    recorded = jobs.stop_of(home, job.id)
    if recorded is None or not (recorded.answer or same_window(ends_at(recorded), ends_at(stop))):
        with suppress(OSError):  # it pauses on a full disk too
            jobs.save_stop(home, stop)
    ahead = [other for other in jobs.running_jobs(home) if is_ahead(home, other, job)]
    return Step("pause", stop, min(deadline, in_turn(ends_at(stop) + RESET_MARGIN_SECONDS, len(ahead))))


def final_stop(home: Home, job: Job) -> Stop | None:
    stop = jobs.stop_of(home, job.id)
    if stop and stop.answer == "stop":
        return stop
    return None
