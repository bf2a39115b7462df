"""`install`."""

import sys
import time
from collections.abc import Callable

import click

from claude_task.commands.shared import prepare, print_lines
from claude_task.commands.usage import Command
from claude_task.errors import UserError
from claude_task.setup.changes import Changes, changes_to_install, user_files
from claude_task.setup.installing import apply
from claude_task.store.config import config_in_force
from claude_task.store.home import Home
from claude_task.view import changes as view
from claude_task.view.language import use_language
from claude_task.view.text import say

yes_option = click.option("--yes", "-y", is_flag=True, help="help.install.yes")
dry_run_option = click.option("--dry-run", is_flag=True, help="help.install.dry_run")


@click.command(cls=Command, help="help.install")
@yes_option
@dry_run_option
def command(yes: bool, dry_run: bool) -> None:
    home = prepare()
    language = use_language(config_in_force(home)[0].language)
    when_done = say("install.done", path=home.installed)
    carry_out(home, lambda: changes_to_install(home, language, time.time()), yes, dry_run, when_done)


def carry_out(
    home: Home, find_changes: Callable[[], Changes], yes: bool, dry_run: bool, when_done: str
) -> None:
    changes = find_changes()
    if changes.is_empty:
        print_lines([say("install.nothing")])
        return
    print_lines(view.as_text(changes, *user_files(home)))
    if dry_run:
        print_lines([say("install.dry_run")])
        return
    if not yes:
        if not sys.stdin.isatty() or not click.confirm(say("install.ask")):
            raise UserError("error.needs_yes")
        changes = find_changes()  # the files may have been edited while we waited
    apply(home, changes)
    print_lines([when_done])
