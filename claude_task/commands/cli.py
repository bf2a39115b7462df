"""`claude-task`: picks the command, and turns every failure into one line."""

import gc
import os
import sys
from importlib import import_module

import click

from claude_task.commands.streams import use_utf8
from claude_task.errors import UserError
from claude_task.view.text import explain, say

ACTIONS = ("--done", "--cancel", "--approve")
COMMANDS = ("start", *ACTIONS, "status", "history", "report", "doctor", "demo", "install", "uninstall")
EXIT_FAILURE = 1
EXIT_USAGE = 2
EXIT_INTERRUPTED = 130  # as shells report Ctrl-C


class LazyGroup(click.Group):
    """Imports only the command that runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        command: click.Command = import_module(f"claude_task.commands.{cmd_name.lstrip('-')}").command
        return command


@click.group(cls=LazyGroup, subcommand_metavar="DESCRIPTION [MINUTES] [--turns N] | COMMAND")
@click.version_option(package_name="claude-task", message="%(package)s %(version)s")
def cli() -> None:
    """Does this task fit your 5-hour and 7-day Claude limits?

    \b
      claude-task "Write the report" 40 --turns 22
      claude-task --done

    Each command has its own --help; the estimate's is `claude-task start --help`.
    """


def main() -> int:
    use_utf8()
    # The process is brief and makes no cycles, so it pays to collect only rarely.
    gc.set_threshold(200_000)
    try:
        code = cli.main(
            _routed(sys.argv[1:]), "claude-task", standalone_mode=False, windows_expand_args=False
        )
        return code or 0
    except click.UsageError as error:
        return _fail(_usage_problem(error), EXIT_USAGE)
    except UserError as error:
        return _fail(explain(error))
    except OSError as error:
        return _fail(say("error.file", path=error.filename or os.curdir, problem=error.strerror))
    except click.Abort:
        return EXIT_INTERRUPTED


def _routed(args: list[str]) -> list[str]:
    """Anything that does not name a command is an estimate."""
    if args in ([], ["-h"], ["--help"]):
        return ["--help"]
    if args == ["--version"]:
        return args
    action = _action_in(args)
    if action:
        others = [arg for arg in args if arg != action]
        return ["--", action, *others]  # without "--", click would take the action for an option
    if len(args) == 2 and args[0] == "--json":
        args = [args[1], "--json"]
    if args[0] in COMMANDS:
        return args
    return ["start", *args]


def _action_in(args: list[str]) -> str:
    action = ""
    for arg in args:
        if arg == "--":  # what follows is text
            break
        if arg in ACTIONS:
            if action:
                raise UserError("error.one_action")
            action = arg
    return action


def _usage_problem(error: click.UsageError) -> str:
    if isinstance(error, click.NoSuchOption) and error.option_name[1:2].isdigit():
        return say("error.negative")
    return say("error.usage", problem=error.format_message())


def _fail(problem: str, code: int = EXIT_FAILURE) -> int:
    click.echo(say("error", problem=problem), err=True)
    return code
