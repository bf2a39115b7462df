"""A folder for each job. The folders whose runner is alive are the whole queue."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from claude_task.model.job import Job
from claude_task.model.limits.readings import Reading, same_window
from claude_task.store import files
from claude_task.store.home import Home
from claude_task.store.sessions import safe_name

FOLDER = "jobs"
TERMS = "job.json"
ALIVE = "alive"
STARTED = "started"
HOLD = "hold.json"
HALT = "halt.json"
MEMBERS = "sessions"
AGENTS = "agents"


@contextmanager
def queued(home: Home, job: Job) -> Iterator[None]:
    """The job is alive for as long as this process is inside, however it ends."""
    files.replace(_path(home, job.id, ALIVE), b"")
    try:
        with open(_path(home, job.id, ALIVE), "rb") as alive:
            _try_lock(alive)
            files.save(_path(home, job.id, TERMS), job._asdict())
            yield
    finally:
        remove(home, job.id)


def is_alive(home: Home, job_id: str) -> bool:
    if not os.path.exists(_path(home, job_id, TERMS)):  # until then, its runner may not have the lock
        return False
    try:
        with open(_path(home, job_id, ALIVE), "rb") as alive:
            return not _try_lock(alive)
    except FileNotFoundError:
        return False


def load_job(home: Home, job_id: str) -> Job | None:
    """None once its runner has gone."""
    if not is_alive(home, job_id):
        return None
    return files.load(_path(home, job_id, TERMS), lambda fields: Job(**fields))


def job_ids(home: Home) -> list[str]:
    return files.names_in(home.file(FOLDER))


def live_jobs(home: Home) -> list[Job]:
    """In the order that they arrived."""
    alive = []
    for job_id in job_ids(home):
        job = load_job(home, job_id)
        if job:
            alive.append(job)
    return alive


def mark_started(home: Home, job_id: str) -> None:
    files.replace(_path(home, job_id, STARTED), b"")


def has_started(home: Home, job_id: str) -> bool:
    return os.path.exists(_path(home, job_id, STARTED))


def running_jobs(home: Home) -> list[Job]:
    return [job for job in live_jobs(home) if has_started(home, job.id)]


def add_agent(home: Home, job_id: str, agent: str) -> None:
    files.replace(_path(home, job_id, AGENTS, safe_name(agent)), b"")


def remove_agent(home: Home, job_id: str, agent: str) -> None:
    with suppress(FileNotFoundError):
        os.remove(_path(home, job_id, AGENTS, safe_name(agent)))


def count_agents(home: Home, job_id: str) -> int:
    return len(files.names_in(_path(home, job_id, AGENTS)))


def join(home: Home, job_id: str, session: str) -> None:
    path = _path(home, job_id, MEMBERS, safe_name(session))
    if not os.path.exists(path):
        files.replace(path, b"")


def members(home: Home, job_id: str) -> list[str]:
    return files.names_in(_path(home, job_id, MEMBERS))


def note_hold(home: Home, job_id: str, reading: Reading) -> None:
    """For the runner, which alone can tell the user."""
    held_on = hold_of(home, job_id)
    if held_on is None or not same_window(held_on.resets_at, reading.resets_at):
        files.save(_path(home, job_id, HOLD), reading._asdict())


def hold_of(home: Home, job_id: str) -> Reading | None:
    return files.load(_path(home, job_id, HOLD), lambda fields: Reading(**fields))


def note_halt(home: Home, job_id: str, reading: Reading) -> None:
    files.save(_path(home, job_id, HALT), reading._asdict())


def halt_of(home: Home, job_id: str) -> Reading | None:
    return files.load(_path(home, job_id, HALT), lambda fields: Reading(**fields))


def was_killed(home: Home, job_id: str) -> bool:
    return os.path.exists(_path(home, job_id, TERMS)) and not is_alive(home, job_id)


def remove(home: Home, job_id: str) -> None:
    import shutil

    shutil.rmtree(_path(home, job_id), ignore_errors=True)


def _path(home: Home, job_id: str, *parts: str) -> str:
    return home.file(FOLDER, safe_name(job_id), *parts)


def _try_lock(file: BinaryIO) -> bool:
    """Not filelock, which the per-turn hook cannot import, and which would double a waiting job's memory."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True
