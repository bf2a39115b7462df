"""Between turns, the plugin asks what is due, and when to ask next."""

from claude_task.client.protocol import relay
from claude_task.commands.plugin.compaction import is_due
from claude_task.live.failing_open import HOOK, attempt
from claude_task.model.limits.limit import DAY
from claude_task.model.summary import Summary
from claude_task.store.home import Home
from claude_task.store.screen import leave_line
from claude_task.store.sessions import is_attended
from claude_task.store.summary import bell_path
from claude_task.view.text import say, signed
lazy from claude_task.model.stop import Stop
lazy from claude_task.stops.waking import wake_next
lazy from claude_task.view import waiting as view
lazy from claude_task.view.verdict_line import verdict_line


def reply_to(home: Home, event: relay.Idle, summary: Summary, now: float) -> relay.Reply:
    if not is_attended(home, event.session):  # a timer would keep `claude -p` from exiting
        return relay.Reply()
    reply = relay.Reply(bell=bell_path(home))
    if event.session not in summary.parked and attempt(
        HOOK, lambda: is_due(home, event, summary, now), False
    ):
        return reply._replace(compact=True, instructions=say("compact.instructions"))
    if not _may_be_due(event, summary, now):
        return reply
    due = wake_next(home, event, now)
    reply = reply._replace(ask_again_at=due.ask_again_at)
    if due.woken:
        line = verdict_line(due.woken)
        leave_line(home, event.session, "task", signed(line), now)
        return reply._replace(submit=view.woken_line(due.woken), notify=line)
    if due.to_ask_about:
        stop = Stop("task", due.to_ask_about.task.id, event.session, now, [])
        question = relay.Ask(view.overdue_question(due.to_ask_about, now), view.overdue_choices())
        return reply._replace(ask=question, stop=stop)
    if due.waiting and (event.is_new or (event.answer and not event.choice)):
        leave_line(home, event.session, "task", signed(view.what_waits(due.waiting, event.session, now)), now)
    return reply


def _may_be_due(event: relay.Idle, summary: Summary, now: float) -> bool:
    """Another session's task may be about to go on as this one's, unless it was left long ago."""
    if event.session in summary.parked:
        return True
    others = [*banners for banners in summary.parked.values()]
    return any(event.is_new or now < (banner.parked_until or now) + DAY for banner in others)
