"""`/limits`: `status`, inside Claude Code."""

import click

from claude_task.client.caller import find_caller
from claude_task.client.protocol import relay
from claude_task.errors import UserError
from claude_task.model.summary import Summary
from claude_task.reports.status import status
from claude_task.store.home import Home
from claude_task.view import status as view
from claude_task.view.text import explain

USUAL_COLUMNS = 80
INDENT = 6  # the client's, before a command's text


def reply_to(home: Home, event: relay.LimitsCommand, summary: Summary, now: float) -> relay.Reply:
    caller = find_caller(event.session)._replace(folder=event.folder)
    try:
        current = status(home, caller, now)
    except UserError as error:
        return relay.Reply(text=relay.verbatim(explain(error)))
    text = click.unstyle("\n".join(view.as_text(current, columns=(event.columns or USUAL_COLUMNS) - INDENT)))
    return relay.Reply(text=relay.verbatim(text))
