"""Whether a job's request may go out."""

from contextlib import suppress

from claude_task.client.protocol.events import Event
from claude_task.live.burn import find_burns
from claude_task.live.checkpoint import goes_as_a_probe
from claude_task.live.outlook import Outlook
from claude_task.model.job import EMPTY_WINDOW, Job
from claude_task.model.limits.landing import room_to_keep
from claude_task.model.limits.readings import FRESH_SECONDS
from claude_task.model.stop import Cause, Stop
from claude_task.model.summary import Summary
from claude_task.store import jobs
from claude_task.store.home import Home


def stop_for_job(
    home: Home, job: Job, event: Event, outlook: Outlook, summary: Summary, now: float, is_waiting: bool
) -> Stop | None:
    """Short of any limit, with room for every request in flight. One that may go counts as in flight."""
    with suppress(OSError):  # the limit holds on a full disk too
        jobs.join(home, job, outlook.snapshot, now)
        jobs.note_request(home, job.id, event.session, event.agent, now)
    in_flight = 0
    for other in jobs.running_jobs(home):
        if other.id == job.id or jobs.account_of_job(home, other, now).id == outlook.account.id:
            in_flight += jobs.count_requests(home, other.id, now)
    burns = find_burns(outlook, event, summary, now)
    causes = []
    for name, reading in outlook.readings.items():
        limit = outlook.limits[name]
        # Only a request renews a reading. Work that is waiting keeps to the reset that it saw.
        is_stale = abs(now - reading.at) >= FRESH_SECONDS and not is_waiting
        if now >= reading.resets_at or (is_stale and reading.used < limit.stops_at):
            continue
        room = room_to_keep(limit, burns[name], max(1, in_flight))
        stop_at = limit.stops_at - job.reserve_of(limit, outlook.limits.values()) - room
        if reading.used >= min(max(stop_at, EMPTY_WINDOW * limit.hundredth), limit.stops_at):
            causes.append(Cause(name, reading.used, reading.resets_at))
    if not causes or (not is_waiting and goes_as_a_probe(home, outlook, causes, now)):
        return None
    with suppress(OSError):
        jobs.note_no_request(home, job.id, event.session, event.agent)
    return Stop("job", job.id, event.session, now, causes)
