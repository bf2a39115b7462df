"""The checkpoint: the only place where a request waits."""

from claude_task.client.protocol import relay
from claude_task.live.checkpoint import stop_at_a_line
from claude_task.live.failing_open import HOOK, attempt
from claude_task.live.intake import take_in_usage
from claude_task.live.outlook import look_ahead
from claude_task.live.own_job import own_job
from claude_task.live.settings import current_summary
from claude_task.model.summary import Summary
from claude_task.store.home import Home
lazy from claude_task.commands.config_problem import unread_budget_halt
lazy from claude_task.commands.plugin.stopped import at_a_line, job_step, refusal_after_answer, reply_for


def reply_to(home: Home, request: relay.Request, summary: Summary, now: float) -> relay.Reply:
    model = "" if request.agent else request.model
    snapshot = attempt(
        HOOK, lambda: take_in_usage(home, request.session, request.usage, summary, now, model), None
    )
    if request.stop and request.was_answered:
        refusal = refusal_after_answer(home, request, request.stop, now)
        if refusal:
            return relay.Reply(refusal=refusal)
        summary = current_summary(home, request.session, now)
    outlook = look_ahead(home, request, summary, now, recounts=True, snapshot=snapshot)
    if summary.has_unread_budget and (reason := unread_budget_halt(home, outlook, now)):
        return relay.Reply(refusal=reason)
    job = own_job(home)
    if job:
        return reply_for(job_step(home, job, request, outlook, summary, now), request, now)

    found = stop_at_a_line(home, outlook, summary.rules, now, is_waiting=request.stop is not None)
    if found is None and request.stop is None:
        return relay.Reply()
    return at_a_line(home, request, found, summary, now)
