"""`claude-task-hook`: hands each event to its handler in `hooks/`. It is usually silent.

Each handler is a lazy import, so that the events that come on every turn stay on the light path.
"""

import sys
import time

from claude_task.client.environment import claude_folder, current_job
from claude_task.client.payload import Payload, read_stdin
from claude_task.client.protocol import events
from claude_task.live.failing_open import HOOK, attempt
from claude_task.live.own_job import leave_ended_job
from claude_task.store.home import Home, find_home
from claude_task.store.screen import has_a_screen, leave_line
from claude_task.store.sessions import has_unkept, mark_ended
from claude_task.store.summary import load_summary, ring_bell
lazy from claude_task.client.protocol.answers import Answer
lazy from claude_task.commands.hooks.request import before_request
lazy from claude_task.commands.hooks.shell_call import before_shell_call
lazy from claude_task.commands.hooks.task_event import on_task_event
lazy from claude_task.commands.plugin.steps import reply_to
lazy from claude_task.store.jobs import note_no_request
lazy from claude_task.tasks.tracking import keep_the_rest

PLUGIN_EVENT = "Plugin"


def main() -> int:
    if "--wait" in sys.argv:  # 0.2.0 stored this as a second Stop hook, and each stop must count once
        return 0
    answer = attempt(HOOK, _answer, "")
    if answer:
        print(answer, flush=True)
    return 0


def _answer() -> str:
    payload = Payload.parse(read_stdin())
    home = find_home(claude_folder())
    leave_ended_job(home)
    if payload["hook_event_name"].text() == PLUGIN_EVENT:
        return reply_to(home, payload, time.time())
    event = events.parse_event(payload)
    if event is None:
        return ""
    answer = Answer()
    _handle(home, event, answer, time.time())
    if (answer.news or answer.to_user) and has_a_screen(home, event.session):
        _move_to_the_screen(home, event.session, answer, time.time())
    return answer.as_json(event)


def _move_to_the_screen(home: Home, session: str, answer: Answer, now: float) -> None:
    """The client would put the event's name before each line."""
    if answer.news:
        leave_line(home, session, "task", answer.news, now)
    if answer.to_user:
        leave_line(home, session, "notice", "\n".join(answer.to_user), now)
    answer.news, answer.to_user = "", []


def _handle(home: Home, event: events.Event, answer: Answer, now: float) -> None:
    if isinstance(event, events.Prompt | events.Turn):
        before_request(home, event, answer, now)
    elif isinstance(event, events.SessionEnd):  # allowed 1.5 s, so the next command does the settling
        mark_ended(home, event.session, now)
        if load_summary(home).stop_in(event.session, "workflow"):
            ring_bell(home)
    elif isinstance(event, events.ShellCall):
        before_shell_call(home, event, answer, now)
    else:
        on_task_event(home, event, answer, now)

    if current_job() and isinstance(event, events.AgentEnd | events.TurnEnd | events.SessionEnd):
        note_no_request(home, current_job(), event.session, event.agent)
    if isinstance(event, events.SessionEnd) and has_unkept(home):  # last, since it may be cut short
        keep_the_rest(home, now)
