"""`--cancel`."""

import time

import click

from claude_task.commands.shared import (
    caller_named,
    json_option,
    prepare,
    print_json,
    print_lines,
    session_option,
)
from claude_task.commands.usage import Command
from claude_task.stops.cancellation import cancel
from claude_task.view.outcome import cancelled_lines

CHANGES_A_TASK = True
NEEDS_A_YES = False


@click.command("--cancel", cls=Command, help="help.cancel")
@session_option
@json_option
def command(session: str | None, as_json: bool) -> None:
    home = prepare(as_json)
    cancelled = cancel(home, caller_named(home, session), time.time())
    if as_json:
        print_json({"cancelled": cancelled.description})
    else:
        print_lines(cancelled_lines(cancelled))
