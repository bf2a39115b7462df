"""What the commands have in common: options, the home folder and printing."""

import json
import os
from collections.abc import Iterable

import click

from claude_task.client.caller import Caller, find_caller
from claude_task.client.environment import claude_folder
from claude_task.errors import UserError
from claude_task.live.own_job import leave_ended_job
from claude_task.store.config import config_in_force
from claude_task.store.home import Home, find_home, require_drive
from claude_task.store.screen import has_a_screen, leave_line
from claude_task.store.sessions import session_ids
from claude_task.view.language import use_language
from claude_task.view.results import Json
from claude_task.view.text import explain, say, signed

SCHEMA = 1  # fields may be added within one

json_option = click.option("--json", "as_json", is_flag=True, help="help.json")
session_option = click.option("--session", metavar="ID", help="help.session")


def prepare(as_json: bool = False) -> Home:
    """Find the home folder and choose the language. JSON stays English."""
    home = find_home(claude_folder())
    require_drive(home)
    leave_ended_job(home)
    config, problem = config_in_force(home)
    use_language("en" if as_json else config.language)
    if problem:
        click.echo(say("notice.last_good", problem=explain(problem)), err=True)
    return home


def caller_named(home: Home, session: str | None) -> Caller:
    """A session may be named by the start of its id."""
    known = [name for name in session_ids(home) if name.startswith(session)] if session else []
    if session in known or not known:
        return find_caller(session)
    if len(known) > 1:
        raise UserError("error.which_session", choices="; ".join(f"--session {name}" for name in known[:9]))
    return find_caller(known[0])


def show_to_user(home: Home, caller: Caller, line: str, now: float) -> None:
    """Claude Code's default view folds away what a command prints."""
    if has_a_screen(home, caller.session) or (caller.session and caller.is_claude and caller.attended):
        leave_line(home, caller.session, "task", signed(line), now)


def print_lines(lines: Iterable[str]) -> None:
    color = None  # click decides, by whether this is a terminal
    if os.environ.get("NO_COLOR"):
        color = False
    click.echo("\n".join(lines), color=color)


def print_json(result: Json) -> None:
    click.echo(json.dumps({"schema": SCHEMA} | result))
