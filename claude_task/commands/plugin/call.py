"""After each of our commands. Most leave nothing to ask or to wait for, and stay on the light path."""

from claude_task.client.caller import Caller
from claude_task.client.protocol import relay
from claude_task.model.stop import LONGEST_UNATTENDED_WAIT
from claude_task.model.summary import Summary
from claude_task.store.home import Home
from claude_task.store.screen import clear_screen, leave_line
from claude_task.store.sessions import is_attended, load_watch
from claude_task.view.text import say, signed
lazy from claude_task.stops.questions import Question, ask
lazy from claude_task.stops.waking import wake_next
lazy from claude_task.view import question as view
lazy from claude_task.view.verdict_line import verdict_line
lazy from claude_task.view.waiting import parked_line, woken_line


def reply_to(home: Home, event: relay.AfterCall, summary: Summary, now: float) -> relay.Reply:
    stop = summary.stop_in(event.session, "task")
    if event.answer or (stop and not stop.answer and load_watch(home, event.session).shows_dialogs):
        return _about_the_task(home, event, now)
    if event.session in summary.parked and not is_attended(home, event.session):
        return _wait_in_the_turn(home, event, now)
    return relay.Reply()


def _about_the_task(home: Home, event: relay.AfterCall, now: float) -> relay.Reply:
    if event.was_unasked:  # the estimate has told Claude to use `--approve` instead
        return relay.Reply()
    if event.was_answered and not event.choice:
        return relay.Reply(context=say(f"answer.{event.answer}", words=event.words))
    caller = Caller(event.folder, event.session, is_claude=True, has_waited=bool(event.answer))
    result = ask(home, caller, now, event.stop, event.choice)
    if result is None:
        return relay.Reply()
    if isinstance(result, Question):
        question = relay.Ask(view.task_question(result), view.task_choices(result), result.starts_at)
        return relay.Reply(question, stop=result.stop)
    if result.estimate:
        leave_line(home, event.session, "task", signed(verdict_line(result.estimate, is_approved=True)), now)
    else:
        clear_screen(home, event.session)
    if result.how == "reset" and result.estimate:  # nobody was there to see the question go
        return relay.Reply(context=view.resolution(result), notify=verdict_line(result.estimate, True))
    return relay.Reply(context=view.resolution(result))


def _wait_in_the_turn(home: Home, event: relay.AfterCall, now: float) -> relay.Reply:
    """`claude -p` exits when its turn ends, so nothing could wake it."""
    due = wake_next(home, event, now)
    if due.woken:
        return relay.Reply(context=woken_line(due.woken))
    for parked in due.waiting:
        is_soon = parked.until - now <= LONGEST_UNATTENDED_WAIT and not due.to_ask_about
        if parked.task.session == event.session and is_soon and due.ask_again_at:
            text = parked_line(parked.task.request.description, parked.until, now)
            return relay.Reply(pause=relay.Pause(text, due.ask_again_at))
    return relay.Reply()
