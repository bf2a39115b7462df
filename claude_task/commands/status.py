"""`status`."""

import time

import click

from claude_task.client.environment import find_caller
from claude_task.commands.shared import json_option, prepare, print_json, print_lines, session_option
from claude_task.commands.usage import Command
from claude_task.reports.status import status
from claude_task.view.results.status import status_result

NEEDS_A_YES = False


@click.command(cls=Command, help="help.status")
@session_option
@json_option
def command(session: str | None, as_json: bool) -> None:
    current = status(prepare(as_json), find_caller(session), time.time())
    if as_json:
        print_json(status_result(current))
    else:
        from claude_task.view import status as view

        print_lines(view.as_text(current))
