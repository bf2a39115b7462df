"""An agent's turn is over. A job's command may have left out the hooks that would say so."""

from claude_task.client.environment import current_job
from claude_task.client.protocol import relay
from claude_task.model.summary import Summary
from claude_task.store.home import Home
from claude_task.store.jobs import note_no_request


def reply_to(home: Home, event: relay.Complete, summary: Summary, now: float) -> relay.Reply:
    if current_job():
        note_no_request(home, current_job(), event.session, event.agent)
    return relay.Reply()
