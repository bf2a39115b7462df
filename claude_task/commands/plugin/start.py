"""A session has begun, and the plugin is about to register `/limits`."""

from claude_task.client.protocol import relay
from claude_task.model.summary import Summary
from claude_task.store.home import Home
from claude_task.store.screen import clear_screen
from claude_task.view.text import say


def reply_to(home: Home, event: relay.Starting, summary: Summary, now: float) -> relay.Reply:
    clear_screen(home, event.session)
    return relay.Reply(text=say("limits.description"))
