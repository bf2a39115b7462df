"""Whether a request may go out. The plugin asks before each one, and without it the command hooks do."""

from contextlib import suppress

from claude_task.client.protocol.events import Event
from claude_task.live.outlook import Outlook
from claude_task.model.job import EMPTY_WINDOW, Job
from claude_task.model.limits.landing import room_to_keep
from claude_task.model.limits.readings import FRESH_SECONDS
from claude_task.model.limits.rules import Rules, has_reached
from claude_task.model.stop import Cause, Stop
from claude_task.store import jobs
from claude_task.store.home import Home


def stop_at_a_line(outlook: Outlook, rules: Rules, now: float) -> Stop | None:
    """At a reserve or a budget."""
    causes = []
    for name, reading in outlook.readings.items():
        limit = outlook.limits[name]
        if has_reached(limit, reading, now) and outlook.is_subject_to(limit):
            causes.append(rules.cause_at(reading))
    if not causes:
        return None
    return Stop("request", outlook.snapshot.session, outlook.snapshot.session, now, causes)


def stop_for_job(
    home: Home, job: Job, event: Event, outlook: Outlook, now: float, is_paused: bool
) -> Stop | None:
    """Short of any limit, with room for every request in flight. One that may go counts as in flight."""
    with suppress(OSError):  # the limit holds on a full disk too
        jobs.join(home, job.id, event.session)
        jobs.note_request(home, job.id, event.session, event.agent, now)
    in_flight = 0
    for other in jobs.running_jobs(home):
        if other.is_billed == job.is_billed:
            in_flight += jobs.count_requests(home, other.id, now)

    causes = []
    for name, reading in outlook.readings.items():
        limit = outlook.limits[name]
        is_guessed_off_plan = job.is_billed and not outlook.snapshot.sent
        if now >= reading.resets_at or (is_guessed_off_plan and not limit.is_budget):
            continue
        # Only a request renews an old reading. Work that is paused keeps to the reset that it saw.
        if abs(now - reading.at) >= FRESH_SECONDS and not is_paused and not has_reached(limit, reading, now):
            continue
        room = room_to_keep(limit, outlook.trails[name], outlook.burns[name], max(1, in_flight))
        stop_at = limit.stops_at - job.reserve_of(limit) - room
        if reading.used >= min(max(stop_at, EMPTY_WINDOW * limit.hundredth), limit.stops_at):
            causes.append(Cause(name, reading.used, reading.resets_at))
    if not causes:
        return None
    jobs.note_no_request(home, job.id, event.session, event.agent)
    return Stop("job", job.id, event.session, now, causes)
