"""`--wait`."""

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
from claude_task.stops.parking import park_open_task
from claude_task.view.numbers import clock
from claude_task.view.text import say

CHANGES_A_TASK = True
NEEDS_A_YES = False


@click.command("--wait", cls=Command, help="help.wait")
@session_option
@json_option
def command(session: str | None, as_json: bool) -> None:
    now = time.time()
    home = prepare(as_json)
    parked = park_open_task(home, caller_named(home, session), now)
    if as_json:
        print_json({"description": parked.task.request.description, "parked_until": parked.until})
    else:
        print_lines([say("do.parked", time=clock(parked.until, now))])
