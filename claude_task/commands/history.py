"""`history`."""

import time

import click

from claude_task.commands.arguments import within
from claude_task.commands.shared import json_option, prepare, print_json, print_lines
from claude_task.commands.usage import Command
from claude_task.reports.history import history
from claude_task.view.results.history import history_result
lazy from claude_task.view import history as view

NEEDS_A_YES = False


@click.command(cls=Command, help="help.history")
@click.option(
    "--last",
    metavar="N",
    default="20",
    type=within("--last", 1, 1_000_000),
    help="help.history.last",
    show_default="20",
)
@json_option
def command(last: int, as_json: bool) -> None:
    past = history(prepare(as_json), time.time())
    past = past._replace(tasks=past.tasks[-last:])
    if as_json:
        print_json(history_result(past))
    else:
        print_lines(view.as_text(past))
