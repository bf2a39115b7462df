"""`--approve`."""

import time

import click

from claude_task.commands.shared import (
    caller_named,
    json_option,
    prepare,
    print_json,
    print_lines,
    session_option,
    show_to_user,
)
from claude_task.commands.usage import Command
from claude_task.stops.approval import approve
from claude_task.view import estimate as view
from claude_task.view.numbers import count
from claude_task.view.results.estimate import approve_result
from claude_task.view.stops import lifted_line
from claude_task.view.text import say
from claude_task.view.verdict_line import verdict_line

CHANGES_A_TASK = True


@click.command("--approve", cls=Command, help="help.approve")
@session_option
@json_option
def command(session: str | None, as_json: bool) -> None:
    home = prepare(as_json)
    caller = caller_named(home, session)
    approved = approve(home, caller, time.time())
    if approved.estimate:
        show_to_user(home, caller, verdict_line(approved.estimate), approved.estimate.now)
    if as_json:
        print_json(approve_result(approved))
        return
    estimate, launches, extra_usage, lifted, needs_a_prompt = approved
    lines = [lifted_line(limit) for limit in lifted]
    if estimate:
        lines += view.as_text(estimate)
    if launches:
        lines.append(say("approved.launches", amount=count("agents", launches)))
    if extra_usage and not estimate:  # an estimate says so itself
        lines.append(say("approved.extra_usage"))
    if needs_a_prompt:
        lines.append(say("approved.send_a_prompt"))
    print_lines(lines)
