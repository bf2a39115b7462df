"""A request that the service has rejected on a full window is sent again, and its agent notices nothing."""

from claude_task.model.limits.cut_offs import Rejection
from claude_task.model.limits.limit import FULL
from claude_task.model.limits.readings import RESET_MARGIN_SECONDS
from claude_task.model.session import Snapshot
from claude_task.model.stop import Cause, Stop, ends_at
from claude_task.store.accounts import account_of, note_extra_usage
from claude_task.store.home import Home
from claude_task.store.rejections import log_rejection
from claude_task.tasks.opening import open_books
from claude_task.tasks.pauses import note_rejection

SOONEST_RETRY_SECONDS = 5
LATEST_RETRY_SECONDS = 600


def stop_for_rejection(home: Home, snapshot: Snapshot, earlier: Stop | None, now: float) -> Stop | None:
    """None if no window is full. Its `relief_at` is when to try again. `earlier` is this request's last."""
    readings = snapshot.readings()
    # The client drops a window once its reset has passed, even if the service is late and still rejects.
    known = []
    if earlier:
        known = [cause.reading for cause in earlier.causes]
    elif snapshot.sent:
        known = list(account_of(home, snapshot, now).readings.values())
    readings += [late for late in known if late.resets_at <= now and late.window not in snapshot.sent]

    causes = [Cause(full.window, full.used, full.resets_at) for full in readings if full.used >= FULL]
    if not causes:
        return None
    stop = Stop("request", snapshot.session, snapshot.session, earlier.at if earlier else now, causes)
    late_by = now - ends_at(stop)
    if late_by < 0:
        return stop._replace(relief_at=ends_at(stop) + RESET_MARGIN_SECONDS)
    return stop._replace(relief_at=now + min(max(SOONEST_RETRY_SECONDS, late_by / 2), LATEST_RETRY_SECONDS))


def record_cut_off(home: Home, stop: Stop, task_session: str, now: float) -> None:
    for cause in stop.causes:
        if now < cause.resets_at:
            log_rejection(home, Rejection(now, stop.session, cause.limit, cause.resets_at))
    with open_books(home, stop.session, now) as books:
        note_extra_usage(home, books.purses.of_session(stop.session), is_on=False)
        note_rejection(books, task_session)
