"""`uninstall`."""

import click

from claude_task.client.environment import claude_folder
from claude_task.commands.install import carry_out, dry_run_option, yes_option
from claude_task.commands.language import use_users_language
from claude_task.commands.usage import Command
from claude_task.setup.changes import changes_to_uninstall
from claude_task.store.home import find_home
from claude_task.view.text import say


@click.command(cls=Command, help="help.uninstall")
@yes_option
@dry_run_option
def command(yes: bool, dry_run: bool) -> None:
    use_users_language()
    home = find_home(claude_folder())  # not `prepare`: a broken config must not keep anyone from leaving
    carry_out(home, lambda: changes_to_uninstall(home), yes, dry_run, say("uninstall.done", path=home.state))
