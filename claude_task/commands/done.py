"""`--done`."""

import time

import click

from claude_task.client.environment import as_subject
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
from claude_task.store.summary import load_summary
from claude_task.tasks.closing import finish
from claude_task.view import outcome as view
from claude_task.view.text import say
lazy from claude_task.view.results.settled_task import settled_task

CHANGES_A_TASK = True
NEEDS_A_YES = False


@click.command("--done", cls=Command, help="help.done")
@session_option
@json_option
def command(session: str | None, as_json: bool) -> None:
    now = time.time()
    home = prepare(as_json)
    caller = caller_named(home, session)
    if caller.job:
        if as_json:
            print_json({"part_of_job": True})
        else:
            print_lines([say("job.part")])
        return
    closed = finish(home, caller, now)
    if not load_summary(home).off_until(as_subject(caller.folder), now):
        show_to_user(home, caller, view.done_line(closed.outcome), now)
    if as_json:
        print_json(settled_task(closed.outcome) | {"already_settled": closed.already_settled})
    else:
        print_lines(view.as_text(closed, now))
