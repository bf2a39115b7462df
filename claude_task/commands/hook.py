"""`claude-task-hook`. It always exits 0, never answers "allow", and is usually silent.

The events that come on every turn import only the standard library.
"""

import time

from claude_task.client.environment import claude_folder
from claude_task.client.events import Event, changes_a_task, deny, parse_event, tell
from claude_task.client.payload import Payload, read_stdin
from claude_task.commands.failing_open import attempt
from claude_task.live.landing import watch_turn
from claude_task.store import live
from claude_task.store.home import Home, find_home
from claude_task.view.notice import denial_notice, landing_notice
from claude_task.view.text import say


def main() -> None:
    if answer := attempt("hook", lambda: _answer(parse_event(Payload.parse(read_stdin()))), ""):
        print(answer, flush=True)


def _answer(event: Event) -> str:
    home, now = find_home(claude_folder()), time.time()
    if not event.session or event.kind == "other":
        return ""
    if event.kind == "shell":
        # A subagent shares its parent's session id, so its call would replace or settle the parent's task.
        return deny(event, say("deny.subagent")) if event.agent and changes_a_task(event.command) else ""
    if event.kind == "session_end":  # allowed 1.5 s, so the next command does the settling
        live.mark_ended(home, event.session, now)
        return ""
    if event.kind in ("turn", "prompt"):
        summary = live.load_summary(home)
        if event.kind == "prompt" and event.session in summary.banners:
            attempt("hook", lambda: _track(home, event, now), "")
        landing = watch_turn(home, event, summary, now)
        return tell(event, landing_notice(landing, now)) if landing else ""
    return _track(home, event, now)


def _track(home: Home, event: Event, now: float) -> str:
    from claude_task.tasks.gate import Denial
    from claude_task.tasks.tracking import track

    result = track(home, event, now)
    if isinstance(result, Denial):
        return deny(event, denial_notice(result, now))
    return (
        tell(event, say("notice.open_task", description=result.request.description[:100])) if result else ""
    )
