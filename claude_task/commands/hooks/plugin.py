"""The plugin's events. They carry the user's answers, and the allow rule does not let Claude send one."""

import time

from claude_task.client import relay
from claude_task.client.payload import Payload
from claude_task.live.cold import take_costly_rebuild
from claude_task.model.summary import Summary
from claude_task.store.home import Home
from claude_task.store.summary import load_summary
from claude_task.view.notice import cold_question
from claude_task.view.text import say, use_language


def reply_to(home: Home, payload: Payload) -> str:
    event = relay.parse_relayed(payload)
    summary = load_summary(home)
    use_language(summary.language)
    reply = relay.Reply()
    if isinstance(event, relay.Submitting):
        reply = _before_prompt(home, event, summary)
    elif isinstance(event, relay.AfterCall) and event.session in summary.banners:
        from claude_task.commands.hooks.task_question import after_call

        reply = after_call(home, event, summary)
    elif isinstance(event, relay.Spawning):
        from claude_task.commands.hooks.spawn import on_spawn

        reply = on_spawn(home, event)
    return reply.as_json()


def _before_prompt(home: Home, event: relay.Submitting, summary: Summary) -> relay.Reply:
    if event.answer:
        if event.answer.outcome in ("withdrawn", "unasked") or event.answer == ("chosen", "send"):
            return relay.Reply()
        return relay.Reply(refusal=say("cold.not_sent"))
    if not event.is_typed:
        return relay.Reply()
    now = time.time()
    cold = take_costly_rebuild(home, event.session, summary, now)
    if cold is None:
        return relay.Reply()
    choices = {"send": say("cold.send"), "keep": say("cold.keep")}
    return relay.Reply(relay.Ask(cold_question(cold, now), choices, withdraw_at=cold.sent_anyway_at))
