"""Which job's turn it is. Each runner works that out for itself, from the others' folders."""

from contextlib import suppress
from typing import NamedTuple

from claude_task.model.job import Job
from claude_task.store import files
from claude_task.store.home import Home
from claude_task.store.jobs import account_of_job, has_started, live_jobs, path_in, running_jobs

WAITS = "waits.json"
PLACE = "place.json"
SILENT_SECONDS = 120


class Waiting(NamedTuple):
    at: float  # when its runner last looked
    until: float = 0  # the reset that it waits for, if it has been judged


def note_waiting(home: Home, job: Job, waiting: Waiting) -> None:
    with suppress(OSError):
        files.save(path_in(home, job.id, WAITS), waiting._asdict())


def waiting_of(home: Home, job: Job) -> Waiting | None:
    return files.load(path_in(home, job.id, WAITS), lambda fields: Waiting(**fields))


def place_of(home: Home, job: Job) -> float:
    """The time that it is treated as having arrived at."""
    return files.load(path_in(home, job.id, PLACE), lambda fields: float(fields["at"])) or job.arrived_at


def move_to(home: Home, job: Job, place: float) -> None:
    files.save(path_in(home, job.id, PLACE), {"at": place})


def is_ahead(home: Home, other: Job, job: Job) -> bool:
    return (place_of(home, other), other.id) < (place_of(home, job), job.id)


def waiting_ahead(home: Home, job: Job, now: float) -> list[Job]:
    """On the same purse. One that is suspended, or that waits for another folder, holds up nobody."""
    account = account_of_job(home, job, now).id
    ahead = []
    for other in live_jobs(home):
        if not is_ahead(home, other, job) or has_started(home, other.id):
            continue
        is_suspended = abs(now - (waiting_of(home, other) or Waiting(other.arrived_at)).at) >= SILENT_SECONDS
        waits_for_its_folder = other.folder != job.folder and running_beside(home, other)
        if not is_suspended and not waits_for_its_folder and account_of_job(home, other, now).id == account:
            ahead.append(other)
    return ahead


def running_beside(home: Home, job: Job) -> list[Job]:
    """In the same folder."""
    return [other for other in running_jobs(home) if other.folder == job.folder and other.id != job.id]
