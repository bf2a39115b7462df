"""A prompt is about to be sent. On a cold cache, the user may be asked first."""

from claude_task.client.environment import as_subject
from claude_task.client.protocol import relay
from claude_task.live.cold import take_costly_rebuild
from claude_task.live.failing_open import HOOK, attempt
from claude_task.model.summary import Summary
from claude_task.store.home import Home
from claude_task.store.screen import clear_what_was_read
from claude_task.view.notice import cold_question
from claude_task.view.text import say
lazy from claude_task.stops.requests import ask_afresh


def reply_to(home: Home, event: relay.Submitting, summary: Summary, now: float) -> relay.Reply:
    if event.was_answered and event.choice != "send":
        return relay.Reply(refusal=say("cold.not_sent"))
    if event.answer or not event.is_typed:
        return relay.Reply()
    clear_what_was_read(home, event.session, now)
    stop = summary.stop_in(event.session, "request")
    if stop and stop.answer:
        attempt(HOOK, lambda: ask_afresh(home, event.session, now), None)
    if summary.off_until(as_subject(event.folder), now):
        return relay.Reply()
    cold = attempt(HOOK, lambda: take_costly_rebuild(home, event.session, summary, now), None)
    if cold is None:
        return relay.Reply()
    choices = {"send": say("cold.send"), "keep": say("cold.keep")}
    return relay.Reply(relay.Ask(cold_question(cold, now), choices, cold.sent_anyway_at))
