"""A request that has met a line, or is a job's: its question, its pause or its end."""

from claude_task.client.protocol import relay
from claude_task.errors import UserError
from claude_task.live.failing_open import HOOK, attempt
from claude_task.live.job_checkpoint import stop_for_job
from claude_task.live.outlook import Outlook
from claude_task.model.job import Job
from claude_task.model.step import Step
from claude_task.model.stop import Stop
from claude_task.model.summary import Summary
from claude_task.stops.job_pauses import final_stop, pause_job
from claude_task.store.home import Home
from claude_task.store.sessions import is_attended, load_watch
from claude_task.view import stops as view
from claude_task.view.text import explain, say
lazy from claude_task.stops.requests import hold, take_answer


def at_a_line(
    home: Home, request: relay.Request, found: Stop | None, summary: Summary, now: float
) -> relay.Reply:
    parked = summary.parked_since(request.session, load_watch(home, request.session).prompt_at)
    if found and parked and not request.agent and is_attended(home, request.session):
        return relay.Reply(refusal=say("stop.turn_of_parked_task"))  # its user may well have left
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


def refusal_after_answer(home: Home, request: relay.Request, shown: Stop, now: float) -> str:
    """Returns why the request ends here, if it does. Esc ends the main agent's turn, as it does anywhere."""
    try:
        take_answer(home, request, shown, now)
    except UserError as error:  # or the same question would come back for ever
        return f"{view.ended_line(shown, now, is_for_an_agent=True)} {explain(error)}"
    if request.choice or request.agent:
        return ""
    if request.words:
        return say("stop.words", words=request.words)
    return view.ended_line(shown, now, is_for_an_agent=False)


def job_step(
    home: Home, job: Job, request: relay.Request, outlook: Outlook, summary: Summary, now: float
) -> Step | None:
    ended = final_stop(home, job)
    if ended:  # or each of its other sessions and agents would wait as long again
        return Step("end", ended)
    stop = stop_for_job(home, job, request, outlook, summary, now, request.is_paused)
    if stop is None:
        return None
    if request.stop:
        stop = stop._replace(at=request.stop.at)
    return pause_job(home, job, stop, now, job.longest_wait)
