"""`config`."""

import os
import sys

import click

from claude_task.client.environment import claude_folder
from claude_task.client.wiring.shipped import ROOT
from claude_task.commands.language import use_users_language
from claude_task.commands.shared import print_lines
from claude_task.commands.usage import Command
from claude_task.errors import UserError
from claude_task.store import files
from claude_task.store.config import config_in_force
from claude_task.store.home import Home, find_home
from claude_task.view.text import explain, say

CHANGES_A_TASK = True


@click.command(cls=Command, help="help.config")
def command() -> None:
    use_users_language()
    home = find_home(claude_folder())  # not `prepare`: this is how a broken config is mended
    if not sys.stdin.isatty() and not (os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise UserError("error.no_terminal", path=home.config)
    _problem_in(home)  # so that what is in force now is kept as the last good settings
    if not os.path.lexists(home.config):
        files.replace(home.config, (ROOT / "examples" / "config.toml").read_bytes())
    while True:
        try:
            click.edit(filename=home.config)
        except click.ClickException:
            raise UserError("error.editor", path=home.config) from None
        problem = _problem_in(home)
        if problem is None:
            break
        if not sys.stdin.isatty() or not click.confirm(
            f"{explain(problem)} {say('config.again')}", default=True
        ):
            raise UserError("error.config_left", problem=problem)
    use_users_language()
    print_lines([say("config.good", path=home.config)])


def _problem_in(home: Home) -> UserError | None:
    try:
        return config_in_force(home)[1]
    except UserError as error:
        return error
