"""After each of our commands: most leave nothing to ask, and stay on the light path."""

from claude_task.client.protocol import relay
from claude_task.model.summary import Summary
from claude_task.store.home import Home
from claude_task.store.sessions import load_watch


def after_call(home: Home, event: relay.AfterCall, summary: Summary) -> relay.Reply:
    watch = load_watch(home, event.session)
    if not event.answer and not (summary.banners[event.session].to_ask and watch.shows_dialogs):
        return relay.Reply()
    from claude_task.commands.hooks.task_dialog import carry_on

    return carry_on(home, event)
