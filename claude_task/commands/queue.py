"""`queue`."""

import time

import click

from claude_task.commands.shared import json_option, prepare, print_json, print_lines
from claude_task.commands.usage import Command
from claude_task.errors import UserError
from claude_task.stops.queue import cancel_entry, list_queue, put_first
from claude_task.tasks.opening import open_books, read_books, viewed
from claude_task.view.text import say
lazy from claude_task.view.queue import as_text

CHANGES = {"cancel": cancel_entry, "first": put_first}
CHANGES_A_TASK = True
ONLY_READS_WITHOUT = "change"


@click.command(cls=Command, help="help.queue")
@click.argument("change", required=False, metavar="[cancel|first")
@click.argument("entry_id", required=False, metavar="ID]")
@json_option
def command(change: str | None, entry_id: str | None, as_json: bool) -> None:
    # The permission rules know a change only as the word right after `queue`, so it takes no option.
    if change is not None and (change not in CHANGES or not entry_id or as_json):
        raise UserError("error.queue_usage")
    home = prepare(as_json)
    now = time.time()
    if change and entry_id:
        with open_books(home, "", now) as books:
            changed = CHANGES[change](books, entry_id)
        print_lines([say(f"queue.{change}", description=changed.description)])
        return

    entries = list_queue(viewed(read_books(home, "", now)))
    if as_json:
        fields = ("id", "kind", "description", "folder", "state", "until")
        print_json({"entries": [{name: getattr(entry, name) for name in fields} for entry in entries]})
    else:
        print_lines(as_text(entries, now))
