"""`status`."""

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
from claude_task.reports.status import status
from claude_task.view.results.status import status_result
lazy from claude_task.view import status as view

NEEDS_A_YES = False


@click.command(cls=Command, help="help.status")
@click.option("--full", is_flag=True, help="help.status.full")
@session_option
@json_option
def command(full: bool, session: str | None, as_json: bool) -> None:
    home = prepare(as_json)
    current = status(home, caller_named(home, session), time.time())
    if as_json:
        print_json(status_result(current))
    else:
        print_lines(view.as_text(current, full))
