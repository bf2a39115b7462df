"""The events that change a task or a reservation."""

from claude_task.client.environment import current_job, is_attended
from claude_task.client.protocol import events
from claude_task.client.protocol.answers import Answer
from claude_task.commands.hooks.halt import reason_to_halt
from claude_task.live.landing import note_limit_hit, note_turn_end
from claude_task.live.outlook import look_ahead
from claude_task.live.settings import current_summary
from claude_task.stops.gate import admit
from claude_task.stops.workflows import let_go
from claude_task.store.dialogs import forget_dialog
from claude_task.store.home import Home
from claude_task.store.screen import leave_line
from claude_task.store.sessions import load_watch, plugin_heard
from claude_task.store.summary import load_summary
from claude_task.tasks.tracking import track
from claude_task.view.language import use_language
from claude_task.view.notice import denial_notice, open_task_notice, short_denial
from claude_task.view.pace import daily_notice
from claude_task.view.text import signed
from claude_task.view.waiting import still_parked


def on_task_event(home: Home, event: events.Event, answer: Answer, now: float) -> None:
    use_language(load_summary(home).language)
    if isinstance(event, events.LaunchRequest):
        denial = admit(home, event, now)
        if denial:
            answer.denial = denial_notice(denial, now)
            leave_line(home, event.session, "denial", signed(short_denial(denial, now)), now)
        return

    if isinstance(event, events.TurnEnd):
        note_turn_end(home, event, now)
    if isinstance(event, events.LimitHit):
        note_limit_hit(home, event, now)
    if isinstance(event, events.Interrupt) and not event.agent:  # a no in a permission dialog comes as this
        forget_dialog(home, event.session)
    task, pace = track(home, event, now, is_attended())
    if pace:
        answer.to_user.append(daily_notice(pace, now))
    if task and isinstance(event, events.Compacted):  # the summary may not mention it
        answer.to_model.append(open_task_notice(task.request.description))
    if isinstance(event, events.TurnEnd):
        _at_the_end_of_a_turn(home, event, answer, now)


def _at_the_end_of_a_turn(home: Home, event: events.TurnEnd, answer: Answer, now: float) -> None:
    """Another tool's Stop hook may send Claude back to work, and a halt from ours beats that."""
    summary = current_summary(home, event.session, now)
    if summary.stop_in(event.session, "workflow") and not event.has_workflow:
        let_go(home, event.session, now)
    if summary.parked_since(event.session, load_watch(home, event.session).prompt_at):
        line = still_parked(summary.waiting_in(event.session), now)
        if event.was_sent_back:
            answer.halt = line
        else:
            answer.news = line
    stop = summary.stop_in(event.session, "request")
    is_refused = event.was_sent_back and stop is not None and stop.answer == "stop"
    is_unchecked = is_refused or not plugin_heard(home, event.session)
    if summary.has_a_line and is_unchecked and not current_job():
        outlook = look_ahead(home, event, summary, now, recounts=True)
        answer.halt = reason_to_halt(home, event, outlook, summary, now) or answer.halt
