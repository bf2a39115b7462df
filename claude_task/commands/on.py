"""`on`."""

import time

import click

from claude_task.client.caller import find_caller
from claude_task.client.environment import as_subject
from claude_task.commands.shared import prepare, print_lines
from claude_task.commands.usage import Command
from claude_task.stops.register import Register
from claude_task.tasks.opening import open_books
from claude_task.view.text import say

NEEDS_A_YES = False


@click.command(cls=Command, help="help.on")
def command() -> None:
    with open_books(prepare(), "", time.time()) as books:
        Register(books).switch_on(as_subject(find_caller().folder))
        elsewhere = [grant.subject for grant in books.board.grants if grant.scope == "off"]
    print_lines([say("off.on"), *(say("off.elsewhere", folder=folder) for folder in elsewhere)])
