"""The checkpoint: the only place where a request waits."""

from claude_task.client.environment import current_job
from claude_task.client.protocol import relay
from claude_task.errors import UserError
from claude_task.live.checkpoint import stop_at_a_line, stop_for_job
from claude_task.live.failing_open import HOOK, attempt
from claude_task.live.line import take_in_usage
from claude_task.live.outlook import Outlook, look_ahead
from claude_task.live.settings import current_summary
from claude_task.model.job import Job
from claude_task.model.stop import Step, Stop
from claude_task.model.summary import Summary
from claude_task.stops.job_pauses import final_stop, pause_job
from claude_task.store.home import Home
from claude_task.store.jobs import load_job
from claude_task.store.sessions import is_attended, load_watch
from claude_task.view import stops as view
from claude_task.view.text import explain, say


def reply_to(home: Home, request: relay.Request, summary: Summary, now: float) -> relay.Reply:
    model = "" if request.agent else request.model
    snapshot = attempt(
        HOOK, lambda: take_in_usage(home, request.session, request.usage, summary, now, model), None
    )
    if request.stop and request.was_answered:
        refusal = _take_answer(home, request, request.stop, now)
        if refusal:
            return relay.Reply(refusal=refusal)
        summary = current_summary(home, request.session, now)
    outlook = look_ahead(home, request, summary, now, recounts=True, snapshot=snapshot)
    if summary.has_unread_budget:
        from claude_task.commands.config_problem import unread_budget_halt

        if reason := unread_budget_halt(home, outlook, now):
            return relay.Reply(refusal=reason)
    job = load_job(home, current_job())
    if job:
        return reply_for(_job_step(home, job, request, outlook, now), request, now)

    found = stop_at_a_line(home, outlook, summary.rules, now, is_waiting=request.stop is not None)
    if found is None and request.stop is None:
        return relay.Reply()
    parked = summary.parked_since(request.session, load_watch(home, request.session).prompt_at)
    if found and parked and not request.agent and is_attended(home, request.session):
        return relay.Reply(refusal=say("stop.turn_of_parked_task"))  # its user may well have left
    from claude_task.stops.requests import hold

    halt = Step("end", found) if found else None
    reply = reply_for(attempt(HOOK, lambda: hold(home, request, found, now), halt), request, now)
    if request.words:  # a subagent asked, and the words are for the conversation
        return reply._replace(submit=say("stop.words", words=request.words))
    return reply


def reply_for(step: Step | None, request: relay.Request, now: float) -> relay.Reply:
    if step is None:
        return relay.Reply()
    if step.action == "ask":
        question = relay.Ask(view.line_question(step, now), view.line_choices(step.stop, now), step.until)
        return relay.Reply(question, stop=step.stop)
    if step.action == "pause" and step.until:
        return relay.Reply(pause=relay.Pause(view.paused_line(step, now), step.until), stop=step.stop)
    return relay.Reply(refusal=view.ended_line(step.stop, now, is_for_an_agent=bool(request.agent)))


def _take_answer(home: Home, request: relay.Request, shown: Stop, now: float) -> str:
    """Returns why the request ends here, if it does. Esc ends the main agent's turn, as it does anywhere."""
    from claude_task.stops.requests import take_answer

    try:
        take_answer(home, request, shown, now)
    except UserError as error:  # or the same question would come back for ever
        return f"{view.ended_line(shown, now, is_for_an_agent=True)} {explain(error)}"
    if request.choice or request.agent:
        return ""
    if request.words:
        return say("stop.words", words=request.words)
    return view.ended_line(shown, now, is_for_an_agent=False)


def _job_step(home: Home, job: Job, request: relay.Request, outlook: Outlook, now: float) -> Step | None:
    ended = final_stop(home, job)
    if ended:  # or each of its other sessions and agents would wait as long again
        return Step("end", ended)
    stop = stop_for_job(home, job, request, outlook, now, request.is_paused)
    if stop is None:
        return None
    if request.stop:
        stop = stop._replace(at=request.stop.at)
    return pause_job(home, job, stop, now, job.longest_wait)
