"""The plugin's events. They carry the user's answers, and the allow rule does not let Claude send one."""

import time

from claude_task.client.payload import Payload
from claude_task.client.protocol import relay
from claude_task.commands.hooks.prompt_questions import before_prompt
from claude_task.store.home import Home
from claude_task.store.summary import load_summary
from claude_task.store.unshown import take_line
from claude_task.view.text import joined, say, use_language


def reply_to(home: Home, payload: Payload) -> str:
    event = relay.parse_relayed(payload)
    summary = load_summary(home)
    use_language(summary.language)
    reply = relay.Reply()
    if isinstance(event, relay.Submitting):
        reply = before_prompt(home, event, time.time())
    elif isinstance(event, relay.AfterCall) and event.session in summary.banners:
        from claude_task.commands.hooks.task_question import after_call

        verdict = take_line(home, event.session, "verdict")  # now, since a question can stay up for hours
        reply = after_call(home, event, summary)
        reply = reply._replace(to_user=joined("\n", verdict, reply.to_user))
    elif isinstance(event, relay.Spawning):
        from claude_task.commands.hooks.spawn import on_spawn

        reply = on_spawn(home, event)
    elif isinstance(event, relay.Starting):
        reply = relay.Reply(text=say("limits.description"))
    elif isinstance(event, relay.LimitsCommand):
        from claude_task.commands.hooks.limits import show_limits

        reply = show_limits(home, event)
    return reply.as_json()
