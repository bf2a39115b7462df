"""`claude-task`: picks the command, and turns every failure into one line."""

import sys
from importlib import import_module
from types import ModuleType

import click

from claude_task.commands.arguments import exit_code_of
from claude_task.commands.streams import use_utf8
from claude_task.commands.usage import Command
from claude_task.errors import UserError

ACTIONS = ("--done", "--cancel", "--approve", "--wait")
ACTION_OPTIONS = ("--json", "--session", "--help")
COMMANDS = (
    "start", *ACTIONS, "queue", "off", "on", "status", "history", "report",
    "config", "doctor", "demo", "install", "uninstall",
)  # fmt: skip
# These may come before a command's name; each is followed by so many values. `--yes` is not among them,
# because the permission rules know `install` only as the first word.
LEADING_OPTIONS = {"--json": 0, "--session": 1, "--days": 1, "--last": 1, "--all": 0}


class LazyGroup(Command, click.Group):
    """Imports only the command that runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        command: click.Command = _module_of(cmd_name).command
        return command


@click.group(
    cls=LazyGroup, help="help.main", subcommand_metavar="DESCRIPTION [MINUTES] [--turns N] | COMMAND"
)
@click.version_option(package_name="claude-task", message="%(package)s %(version)s", help="help.version")
def cli() -> None:
    """Only holds the commands."""


def main() -> int:
    use_utf8()
    return exit_code_of(
        lambda: cli.main(
            _routed(sys.argv[1:]), "claude-task", standalone_mode=False, windows_expand_args=False
        )
    )


def _routed(args: list[str]) -> list[str]:
    """Anything that does not name a command is an estimate."""
    if args in ([], ["-h"], ["--help"], ["help"]):
        return ["--help"]
    if len(args) == 2 and args[0] == "help" and not args[1][:1].isdigit():
        return _routed([args[1], "--help"])
    if f"--{args[0]}" in ACTIONS and all(arg.partition("=")[0] in ACTION_OPTIONS for arg in args[1:2]):
        args = [f"--{args[0]}", *args[1:]]
    if args == ["--version"]:
        return args
    action = _action_in(args)
    if action:
        others = [arg for arg in args if arg != action]
        return ["--", action, *others]  # without "--", click would take the action for an option
    place = 0
    while place < len(args) and args[place].partition("=")[0] in LEADING_OPTIONS:
        place += 1 + LEADING_OPTIONS.get(args[place], 0)
    if place < len(args) and args[place] in COMMANDS:
        return [args[place], *args[:place], *args[place + 1 :]]
    return ["start", *args]


def changes_a_task(args: list[str]) -> bool:
    """Whether this command line would open, settle or approve something. Each command says so of itself."""
    module = _acting_module(args)
    return module is not None and getattr(module, "CHANGES_A_TASK", False)


def needs_a_yes(args: list[str]) -> bool:
    """Claude may run our commands unasked, so each needs the user's yes unless it says that it does not."""
    module = _acting_module(args)
    return module is not None and getattr(module, "NEEDS_A_YES", True)


def is_approval(args: list[str]) -> bool:
    return needs_a_yes(args) and "--approve" in _routed(args)[:2]


def _acting_module(args: list[str]) -> ModuleType | None:
    """None for a command line that would only fail, list, or say what it would do."""
    try:
        routed = _routed(args)
        name, *arguments = routed[1:] if routed[0] == "--" else routed
        if name not in COMMANDS:
            return None
        module = _module_of(name)
        values, _, given = module.command.make_parser(click.Context(module.command)).parse_args(arguments)
    except click.UsageError, UserError:
        return None
    if hasattr(module, "ONLY_READS_WITHOUT") and not isinstance(values.get(module.ONLY_READS_WITHOUT), str):
        return None
    for parameter in given:
        if "--help" in parameter.opts or "--dry-run" in parameter.opts:
            return None
    return module


def _module_of(command: str) -> ModuleType:
    return import_module(f"claude_task.commands.{command.lstrip('-')}")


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
