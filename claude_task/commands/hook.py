"""`claude-task-hook`. It always exits 0, never answers "allow", and is usually silent.

The events that come on every turn stay on the light path. The others import `tasks/` when they need it.
"""

import time

from claude_task.client import events
from claude_task.client.answers import deny, tell
from claude_task.client.environment import claude_folder
from claude_task.client.payload import Payload, read_stdin
from claude_task.live.failing_open import attempt
from claude_task.live.landing import watch_turn
from claude_task.store.home import Home, find_home
from claude_task.store.sessions import mark_ended
from claude_task.store.summary import load_summary
from claude_task.view.notice import denial_notice, landing_notice, open_task_notice
from claude_task.view.text import say

SOURCE = "hook"


def main() -> None:
    answer = attempt(SOURCE, _answer, "")
    if answer:
        print(answer, flush=True)


def _answer() -> str:
    event = events.parse_event(Payload.parse(read_stdin()))
    if event is None:
        return ""
    home = find_home(claude_folder())
    now = time.time()
    if isinstance(event, events.Prompt | events.Turn):
        return _before_request(home, event, now)
    if isinstance(event, events.ShellCall):
        return _before_shell_call(event)
    if isinstance(event, events.LaunchRequest):
        return _before_launch(home, event, now)
    if isinstance(event, events.SessionEnd):  # allowed 1.5 s, so the next command does the settling
        mark_ended(home, event.session, now)
        return ""
    return _track(home, event, now)


def _before_request(home: Home, event: events.Prompt | events.Turn, now: float) -> str:
    summary = load_summary(home)
    if isinstance(event, events.Prompt) and event.session in summary.banners:
        attempt(SOURCE, lambda: _track(home, event, now), "")
    landing = watch_turn(home, event, summary, now)
    if landing:
        return tell(event, landing_notice(landing, now))
    return ""


def _before_shell_call(event: events.ShellCall) -> str:
    """A subagent shares its parent's session id, so its call would replace or settle the parent's task."""
    from claude_task.client.calls import changes_a_task

    if event.agent and changes_a_task(event.command):
        return deny(event, say("deny.subagent"))
    return ""


def _before_launch(home: Home, event: events.LaunchRequest, now: float) -> str:
    from claude_task.tasks.gate import admit

    denial = admit(home, event, now)
    if denial:
        return deny(event, denial_notice(denial, now))
    return ""


def _track(home: Home, event: events.Event, now: float) -> str:
    from claude_task.tasks.tracking import track

    task = track(home, event, now)
    if task and isinstance(event, events.Compacted):  # the summary may not mention it
        return tell(event, open_task_notice(task.request.description))
    return ""
