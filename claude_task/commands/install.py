"""`install`."""

import sys
from collections.abc import Callable
from functools import partial

import click

from claude_task.commands.shared import prepare, print_lines
from claude_task.errors import UserError
from claude_task.setup.installing import Changes, apply, plan_install, user_files
from claude_task.store.config import load_config
from claude_task.store.home import Home
from claude_task.view import changes as view
from claude_task.view.text import say, use_language

yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Only show the changes.")


@click.command()
@yes_option
@dry_run_option
def command(yes: bool, dry_run: bool) -> None:
    """Wire claude-task into Claude Code."""
    home = prepare()
    plan = partial(plan_install, home, use_language(load_config(home).language))
    carry_out(home, plan, yes, dry_run, say("install.done", path=home.installed))


def carry_out(home: Home, plan: Callable[[], Changes], yes: bool, dry_run: bool, when_done: str) -> None:
    changes = plan()
    if not changes.writes:
        print_lines([say("install.nothing")])
        return
    print_lines(view.as_text(changes, *user_files(home)))
    if dry_run:
        print_lines([say("install.dry_run")])
        return
    if not (yes or (sys.stdin.isatty() and click.confirm(say("install.ask")))):
        raise UserError("error.needs_yes")
    apply(home, changes if yes else plan())  # the files may have been edited while we waited
    print_lines([when_done])
