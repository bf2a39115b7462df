"""Between tasks, a long conversation is compacted. Or else the setting is suggested, once."""

from claude_task.client.caller import Caller
from claude_task.client.environment import as_subject
from claude_task.client.protocol import relay
from claude_task.model.cost.compacting import FIRST_THRESHOLD, LOWEST_THRESHOLD
from claude_task.model.limits.limit import DAY
from claude_task.model.summary import Summary
from claude_task.store.compactions import Suggestion, load_compactions, load_suggestion, save_suggestion
from claude_task.store.home import Home
from claude_task.store.screen import leave_line
from claude_task.store.sessions import load_snapshot, load_watch, save_watch
from claude_task.view.numbers import kilo
from claude_task.view.text import say, signed
lazy from claude_task.reports.compactions import share_worth_saving
lazy from claude_task.tasks.compacting import take_compaction

RETRY_GROWTH = 1.25


def is_due(home: Home, event: relay.Idle, summary: Summary, now: float) -> bool:
    """A short conversation stays on the light path."""
    snapshot = load_snapshot(home, event.session)
    if snapshot is None or snapshot.context < LOWEST_THRESHOLD or summary.compact is False:
        return False
    watch = load_watch(home, event.session)
    at_rest_since = watch.at_rest_since
    if not at_rest_since or event.session in summary.banners or snapshot.context < watch.compacts_from:
        return False
    if summary.compact:
        return take_compaction(home, Caller(event.folder, event.session), at_rest_since, now) is not None
    if snapshot.context >= FIRST_THRESHOLD and not summary.off_until(as_subject(event.folder), now):
        _suggest(home, event.session, now)
    return False


def reply_to(home: Home, event: relay.AfterCompaction, summary: Summary, now: float) -> relay.Reply:
    own = [
        compaction for compaction in load_compactions(home, last=10) if compaction.session == event.session
    ]
    compacts_from = RETRY_GROWTH * own[-1].context if own and not event.has_happened else 0
    save_watch(home, event.session, "", load_watch(home, event.session)._replace(compacts_from=compacts_from))
    if event.has_happened and own:
        leave_line(
            home, event.session, "notice", signed(say("compact.done", tokens=kilo(own[-1].context))), now
        )
    return relay.Reply()


def _suggest(home: Home, session: str, now: float) -> None:
    earlier = load_suggestion(home)
    if earlier.was_made or abs(now - earlier.weighed_at) < DAY:
        return
    share = share_worth_saving(home, session, now)
    save_suggestion(home, Suggestion(now, was_made=share > 0))
    if share:
        leave_line(home, session, "suggestion", signed(say("compact.suggestion", share=f"{share:.0%}")), now)
