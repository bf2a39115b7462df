"""`claude-task-hook`. It always exits 0, never answers "allow", and is usually silent.

The events that come on every turn stay on the light path. The others import `tasks/` when they need it.
"""

import time

from claude_task.client import events
from claude_task.client.answers import deny, tell
from claude_task.client.environment import claude_folder
from claude_task.client.payload import Payload, read_stdin
from claude_task.live.failing_open import attempt
from claude_task.live.landing import Reopened, is_typed, note_limit_hit, note_schedule, watch_turn
from claude_task.store.home import Home, find_home
from claude_task.store.sessions import load_snapshot, load_watch, mark_ended
from claude_task.store.summary import load_summary
from claude_task.view.notice import denial_notice, landing_notice, open_task_notice, reopened_notice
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
    if isinstance(event, events.Stop):
        note_schedule(home, event, now)
    if isinstance(event, events.LimitHit):
        note_limit_hit(home, event, now)
    return _track(home, event, now)


def _before_request(home: Home, event: events.Prompt | events.Turn, now: float) -> str:
    summary = load_summary(home)
    has_a_task = event.session in summary.banners or event.session in summary.on_a_break
    if isinstance(event, events.Prompt) and has_a_task:
        attempt(SOURCE, lambda: _track_prompt(home, event, now), None)
    notice = watch_turn(home, event, summary, now)
    if isinstance(notice, Reopened):
        return tell(event, reopened_notice(notice, now))
    if notice and _is_on_a_plan(home, event.session, now):
        return tell(event, landing_notice(notice, now))
    return ""


def _track_prompt(home: Home, prompt: events.Prompt, now: float) -> None:
    from claude_task.tasks.tracking import track_prompt

    track_prompt(home, prompt.session, is_typed(prompt, load_watch(home, prompt.session)), now)


def _is_on_a_plan(home: Home, session: str, now: float) -> bool:
    snapshot = load_snapshot(home, session)
    if snapshot and snapshot.sent:
        return True
    from claude_task.tasks.tracking import is_on_a_plan

    return attempt(SOURCE, lambda: is_on_a_plan(home, session, now), True)


def _before_shell_call(event: events.ShellCall) -> str:
    """A subagent shares its parent's session id, so its call would replace or settle the parent's task."""
    if not event.agent:
        return ""
    from claude_task.client.calls import calls_in
    from claude_task.commands.cli import changes_a_task

    for arguments in calls_in(event.command, event.is_powershell):
        if changes_a_task(arguments):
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
