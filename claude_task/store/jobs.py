"""A folder for each job. The folders whose runner is alive are the whole queue."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO
lazy import shutil

from claude_task.model.job import Job
from claude_task.model.limits.accounts import Account
from claude_task.model.limits.limit import LONGEST_STREAM_SECONDS
from claude_task.model.limits.purse import Purse, Stay
from claude_task.model.session import Snapshot
from claude_task.model.stop import Stop, stop_from
from claude_task.store import files
from claude_task.store.accounts import account_of
from claude_task.store.home import Home
from claude_task.store.sessions import load_snapshot, safe_name, save_snapshot

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl

FOLDER = "jobs"
TERMS = "job.json"
ALIVE = "alive"
STARTED = "started"
STOP = "stop.json"
MEMBERS = "sessions"
IN_FLIGHT = "requests"


@contextmanager
def queued(home: Home, job: Job) -> Iterator[None]:
    """The job is alive for as long as this process is inside, however it ends."""
    files.replace(path_in(home, job.id, ALIVE), b"")
    try:
        with files.open_to_read(path_in(home, job.id, ALIVE)) as alive:
            _try_lock(alive)
            files.save(path_in(home, job.id, TERMS), job._asdict())
            yield
    finally:
        remove(home, job.id)


def is_alive(home: Home, job_id: str) -> bool:
    if not job_id or not os.path.exists(path_in(home, job_id, TERMS)):  # it is written under the lock
        return False
    try:
        with files.open_to_read(path_in(home, job_id, ALIVE)) as alive:
            return not _try_lock(alive)
    except FileNotFoundError:
        return False


def load_job(home: Home, job_id: str) -> Job | None:
    """None once its runner has gone."""
    if not is_alive(home, job_id):
        return None
    return files.load(path_in(home, job_id, TERMS), lambda fields: Job(**fields), "job")


def job_ids(home: Home) -> list[str]:
    return files.names_in(home.file(FOLDER))


def live_jobs(home: Home) -> list[Job]:
    alive = []
    for job_id in job_ids(home):
        job = load_job(home, job_id)
        if job:
            alive.append(job)
    return alive


def mark_started(home: Home, job_id: str) -> None:
    files.replace(path_in(home, job_id, STARTED), b"")


def has_started(home: Home, job_id: str) -> bool:
    return os.path.exists(path_in(home, job_id, STARTED))


def running_jobs(home: Home) -> list[Job]:
    return [job for job in live_jobs(home) if has_started(home, job.id)]


def note_request(home: Home, job_id: str, session: str, agent: str, now: float) -> None:
    files.save(path_in(home, job_id, IN_FLIGHT, safe_name(f"{agent}-{session}")), {"at": now})


def note_no_request(home: Home, job_id: str, session: str, agent: str) -> None:
    files.remove(path_in(home, job_id, IN_FLIGHT, safe_name(f"{agent}-{session}")))


def count_requests(home: Home, job_id: str, now: float) -> int:
    """Those that may be in flight. An agent that is killed does not say that it has ended."""
    count = 0
    for name in files.names_in(path_in(home, job_id, IN_FLIGHT)):
        if not name.endswith(files.TEMPORARY):
            at = files.load(path_in(home, job_id, IN_FLIGHT, name), lambda fields: float(fields["at"]))
            count += abs(now - (at or 0)) < LONGEST_STREAM_SECONDS
    return count


def join(home: Home, job: Job, member: Snapshot, now: float) -> None:
    """The job spends from whatever purse its sessions show."""
    path = path_in(home, job.id, MEMBERS, safe_name(member.session))
    if not os.path.exists(path):
        files.replace(path, b"")
    if member.purse is not None:
        save_purse(home, job, member.purse, now)


def save_purse(home: Home, job: Job, purse: Purse, now: float) -> None:
    known = load_snapshot(home, job.session)
    if known is None or known.purse != purse:
        save_snapshot(home, Snapshot(job.session, now, stays=[Stay(0, purse)]))


def account_of_job(home: Home, job: Job, now: float) -> Account:
    return account_of(home, load_snapshot(home, job.session) or Snapshot(job.session, now), now)


def members(home: Home, job_id: str) -> list[str]:
    return files.names_in(path_in(home, job_id, MEMBERS))


def save_stop(home: Home, stop: Stop) -> None:
    """For the runner, which alone can tell the user and end the command."""
    files.save(path_in(home, stop.subject, STOP), {"stop": stop})


def stop_of(home: Home, job_id: str) -> Stop | None:
    return files.load(path_in(home, job_id, STOP), lambda fields: stop_from(fields["stop"]))


def was_killed(home: Home, job_id: str) -> bool:
    return os.path.exists(path_in(home, job_id, TERMS)) and not is_alive(home, job_id)


def remove(home: Home, job_id: str) -> None:
    shutil.rmtree(path_in(home, job_id), ignore_errors=True)


def path_in(home: Home, job_id: str, *parts: str) -> str:
    return home.file(FOLDER, safe_name(job_id), *parts)


def _try_lock(file: BinaryIO) -> bool:
    """Not filelock, which the per-turn hook cannot import, and which would double a waiting job's memory."""
    try:
        if sys.platform == "win32":
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True
