"""Without the plugin, the command hooks ask the checkpoint. They halt, and never wait."""

from claude_task.client.protocol.events import Event
from claude_task.live.checkpoint import stop_at_a_line
from claude_task.live.failing_open import HOOK, attempt
from claude_task.live.outlook import Outlook
from claude_task.live.own_job import own_job
from claude_task.model.summary import Summary
from claude_task.store.home import Home
lazy from claude_task.commands.config_problem import unread_budget_halt
lazy from claude_task.live.job_checkpoint import stop_for_job
lazy from claude_task.stops.job_pauses import final_stop, pause_job
lazy from claude_task.stops.requests import record_halt
lazy from claude_task.view.stops import halt_notice


def reason_to_halt(home: Home, event: Event, outlook: Outlook, summary: Summary, now: float) -> str:
    """Empty if the next request may go out."""
    if summary.has_unread_budget and (reason := unread_budget_halt(home, outlook, now)):
        return reason
    job = own_job(home)
    if job:
        stop = final_stop(home, job)
        if stop is None:
            stop = stop_for_job(home, job, event, outlook, summary, now, is_waiting=False)
    else:
        stop = stop_at_a_line(home, outlook, summary.rules, now, is_waiting=False)
    if stop is None:
        return ""
    if job:
        attempt(HOOK, lambda: pause_job(home, job, stop._replace(at=now), now, longest_wait=0), None)
    else:
        attempt(HOOK, lambda: record_halt(home, stop, now), None)
    return halt_notice(stop, now)
