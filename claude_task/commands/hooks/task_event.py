"""The events that change a task or a reservation."""

from claude_task.client.environment import is_attended
from claude_task.client.protocol import events
from claude_task.client.protocol.answers import Answer
from claude_task.live.landing import note_limit_hit, note_schedule
from claude_task.stops.gate import admit
from claude_task.store.home import Home
from claude_task.store.summary import load_summary
from claude_task.store.unshown import leave_line
from claude_task.tasks.tracking import track
from claude_task.view.notice import denial_notice, open_task_notice, short_denial
from claude_task.view.pace import daily_notice
from claude_task.view.text import use_language
from claude_task.view.waiting import parked_line


def on_task_event(home: Home, event: events.Event, answer: Answer, now: float) -> None:
    use_language(load_summary(home).language)
    if isinstance(event, events.LaunchRequest):
        denial = admit(home, event, now)
        if denial:
            answer.denial = denial_notice(denial, now)
            leave_line(home, event.session, "denial", short_denial(denial, now), now)
        return

    if isinstance(event, events.Stop):
        note_schedule(home, event, now)
    if isinstance(event, events.LimitHit):
        note_limit_hit(home, event, now)
    task, pace = track(home, event, now, is_attended())
    if pace:
        answer.to_user.append(daily_notice(pace, now))
    if task and isinstance(event, events.Compacted):  # the summary may not mention it
        answer.to_model.append(open_task_notice(task.request.description))
    if task and task.parked and isinstance(event, events.Stop):
        answer.to_user.append(parked_line(task, now))
