"""`--approve`."""

import time

import click

from claude_task.client.environment import find_caller
from claude_task.commands.shared import json_option, prepare, print_json, print_lines, session_option
from claude_task.commands.usage import Command
from claude_task.stops.approval import approve
from claude_task.view import estimate as view
from claude_task.view.numbers import count
from claude_task.view.results.estimate import approve_result
from claude_task.view.stops import lifted_line
from claude_task.view.text import say

CHANGES_A_TASK = True


@click.command("--approve", cls=Command, help="help.approve")
@session_option
@json_option
def command(session: str | None, as_json: bool) -> None:
    approved = approve(prepare(as_json), find_caller(session), time.time())
    if as_json:
        print_json(approve_result(approved))
        return
    estimate, launches, extra_usage, lifted = approved
    lines = [lifted_line(limit) for limit in lifted]
    if estimate:
        lines += view.as_text(estimate)
    if launches:
        lines.append(say("approved.launches", amount=count("agents", launches)))
    if extra_usage and not estimate:  # an estimate says so itself
        lines.append(say("approved.extra_usage"))
    print_lines(lines)
