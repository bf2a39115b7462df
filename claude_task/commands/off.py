"""`off`."""

import time

import click

from claude_task.client.caller import find_caller
from claude_task.client.environment import as_subject
from claude_task.commands.arguments import MOST_MINUTES, within
from claude_task.commands.shared import prepare, print_lines
from claude_task.commands.usage import Command
from claude_task.errors import UserError
from claude_task.model.stop import NEVER
from claude_task.stops.register import Register
from claude_task.tasks.opening import open_books
from claude_task.view.numbers import clock
from claude_task.view.text import say

CHANGES_A_TASK = True
USUAL_MINUTES = 60


@click.command(cls=Command, help="help.off")
@click.argument("minutes", required=False, type=within("MINUTES", 0.1, MOST_MINUTES, float))
@click.option("--here", is_flag=True, help="help.off.here")
def command(minutes: float | None, here: bool) -> None:
    if here and minutes:
        raise UserError("error.off_here")
    now = time.time()
    folder = find_caller().folder
    until = now + 60 * (minutes or USUAL_MINUTES)
    with open_books(prepare(), "", now) as books:
        if here:
            Register(books).switch_off(as_subject(folder), NEVER)
        else:
            Register(books).switch_off("", until)
    print_lines([say("off.here", folder=folder) if here else say("off.until", time=clock(until, now))])
