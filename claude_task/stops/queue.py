"""Everything that waits or runs unattended, in the order that it goes on."""

import zlib
from typing import Literal, NamedTuple

from claude_task.books.books import Books
from claude_task.errors import UserError
from claude_task.model.job import Job
from claude_task.model.stop import Stop, ends_at
from claude_task.model.task.board import Parked
from claude_task.stops.parking import call_off, move_to_the_front
from claude_task.stops.register import Register
from claude_task.store import job_order, jobs
from claude_task.store.home import Home
from claude_task.store.sessions import ended_at, load_snapshot
from claude_task.store.summary import load_summary

ID_LENGTH = 4


class Entry(NamedTuple):
    id: str
    kind: Literal["task", "workflow", "job"]
    description: str
    folder: str
    state: Literal["waiting", "running", "paused"]
    until: float | None
    place: float
    record: Parked | Stop | Job


def list_queue(books: Books) -> list[Entry]:
    entries = [_of_task(parked) for parked in books.board.waiting()]
    for stop in books.board.stops:
        is_held = stop.kind == "workflow" and stop.answer == "wait" and books.now < ends_at(stop)
        if is_held and ended_at(books.home, stop.session) < stop.at:
            entries.append(_of_workflow(books.home, stop))
    for job in jobs.live_jobs(books.home):
        stop_of_job = jobs.stop_of(books.home, job.id)
        if stop_of_job is None or stop_of_job.answer != "stop":
            entries.append(_of_job(books, job, stop_of_job))
    entries.sort(key=lambda entry: (entry.state != "running", entry.place))
    if len({entry.id[:ID_LENGTH] for entry in entries}) < len(entries):
        return entries
    return [entry._replace(id=entry.id[:ID_LENGTH]) for entry in entries]


def cancel_entry(books: Books, wanted: str) -> Entry:
    entry = _find(books, wanted)
    record = entry.record
    if isinstance(record, Parked):
        call_off(books, record.task)
    elif isinstance(record, Stop):
        Register(books).answer(record, "stop")
    else:
        jobs.save_stop(books.home, Stop("job", record.id, record.session, books.now, [], answer="stop"))
    books.workspace.rings_bell = True
    return entry


def put_first(books: Books, wanted: str) -> Entry:
    entry = _find(books, wanted)
    place = min(other.place for other in list_queue(books)) - 1
    if isinstance(entry.record, Parked):
        move_to_the_front(books, entry.record, place)
    elif isinstance(entry.record, Job) and entry.state != "running":
        job_order.move_to(books.home, entry.record, place)
    else:
        raise UserError("error.queue_under_way", id=entry.id)
    books.workspace.rings_bell = True
    return entry


def jobs_ahead(home: Home, parked: Parked) -> int:
    waiting = [job for job in jobs.live_jobs(home) if not jobs.has_started(home, job.id)]
    return sum(job_order.place_of(home, job) < parked.place for job in waiting)


def tasks_ahead(home: Home, job: Job) -> int:
    place = job_order.place_of(home, job)
    return sum(banner.place < place for banners in load_summary(home).parked.values() for banner in banners)


def _find(books: Books, wanted: str) -> Entry:
    for entry in list_queue(books):
        if entry.id == wanted.strip().lower():
            return entry
    raise UserError("error.queue_id", id=wanted[:20])


def _of_task(parked: Parked) -> Entry:
    task = parked.task
    description = task.request.description
    return Entry(
        _id(task.id), "task", description, task.folder, "waiting", parked.until, parked.place, parked
    )


def _of_workflow(home: Home, stop: Stop) -> Entry:
    snapshot = load_snapshot(home, stop.session)
    folder = snapshot.folder if snapshot else ""
    run = stop.subject.partition("/")[0]
    return Entry(_id(stop.subject), "workflow", run, folder, "paused", ends_at(stop), stop.at, stop)


def _of_job(books: Books, job: Job, stop: Stop | None) -> Entry:
    folder = job.folder.rstrip("/\\") or job.folder
    place = job_order.place_of(books.home, job)
    entry = Entry(_id(job.id), "job", job.description, folder, "running", None, place, job)
    if not jobs.has_started(books.home, job.id):
        return entry._replace(state="waiting", until=_waits_until(books, job))
    if stop and books.now < ends_at(stop):
        return entry._replace(state="paused", until=ends_at(stop))
    return entry


def _waits_until(books: Books, job: Job) -> float | None:
    """Only the first in line is judged, and those behind it wait at least as long."""
    waits = [job, *job_order.waiting_ahead(books.home, job, books.now)]
    noted = [job_order.waiting_of(books.home, other) for other in waits]
    return max((waiting.until for waiting in noted if waiting and waiting.until > books.now), default=None)


def _id(long_id: str) -> str:
    return f"{zlib.crc32(long_id.encode()):08x}"
