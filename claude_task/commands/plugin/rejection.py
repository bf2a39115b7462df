"""A request has failed before any response began."""

from claude_task.client.protocol import relay
from claude_task.client.settings.session import SessionSettings
from claude_task.commands.plugin.stopped import reply_for
from claude_task.live.failing_open import HOOK, attempt
from claude_task.live.intake import take_in_usage
from claude_task.live.own_job import own_job
from claude_task.model.step import Step
from claude_task.model.stop import LONGEST_UNATTENDED_WAIT, LONGEST_WAIT, Stop
from claude_task.model.summary import Summary
from claude_task.stops.job_pauses import pause_job
from claude_task.stops.rejections import record_cut_off, stop_for_rejection
from claude_task.store.home import Home
from claude_task.store.sessions import is_attended
from claude_task.view.stops import resending_line


def reply_to(home: Home, event: relay.Rejected, summary: Summary, now: float) -> relay.Reply:
    """An empty reply leaves the failure to the client, which has its own message and choices."""
    if event.stop and (event.another_was_served or now >= event.stop.relief_at):
        return relay.Reply(resend=event.stop)
    job = own_job(home)
    attended = is_attended(home, event.session)
    if attended and not event.agent and not job:
        return relay.Reply()
    stop = event.stop or _new_stop(home, event, summary, now)
    if stop is None:
        return relay.Reply()

    step = Step("pause", stop, stop.relief_at)
    if job:
        step = pause_job(home, job, stop, now, job.longest_wait)
    elif stop.relief_at - stop.at > (LONGEST_WAIT if attended else LONGEST_UNATTENDED_WAIT):
        return relay.Reply()
    if event.stop is None and event.earlier is None:
        attempt(HOOK, lambda: record_cut_off(home, stop, job.session if job else event.session, now), None)
    if step.until is None:
        return reply_for(step, event, now)
    return relay.Reply(pause=relay.Pause(resending_line(stop, now), step.until), stop=stop)


def _new_stop(home: Home, event: relay.Rejected, summary: Summary, now: float) -> Stop | None:
    snapshot = take_in_usage(home, event.session, event.usage, summary, now)
    is_cache_short = event.names_a_short_cache and snapshot.cache_expires_at > 0
    if is_cache_short and not (event.earlier or SessionSettings(home.claude, event.folder).fixes_the_cache):
        return None  # the client shortens the cache on extra usage, so it is not the window that failed it
    return stop_for_rejection(home, snapshot, event.earlier, now)
