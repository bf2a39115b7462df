"""What the commands have in common: options, the home folder and printing."""

import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict

import click

from claude_task.client.environment import claude_folder
from claude_task.errors import UserError
from claude_task.store.config import load_config
from claude_task.store.home import Home, find_home, require_drive
from claude_task.view.results.base import Result
from claude_task.view.text import say, shorten, use_language

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
session_option = click.option("--session", metavar="ID", help="The Claude Code session, if not the caller's.")


def within(name: str, least: float, most: float, kind: type[float] = int) -> Callable[[str], float]:
    """A number's type for click. Its own ranges let NaN through."""

    def convert(value: str) -> float:
        with suppress(ValueError):
            number = kind(value)
            if least <= number <= most:
                return number
        wanted = say("error.number")
        if kind is int:
            wanted = say("error.whole_number")
        raise UserError(
            "error.range", name=name, kind=wanted, least=least, most=f"{most:,}", value=shorten(value, 30)
        )

    return convert


def prepare(as_json: bool = False) -> Home:
    """Find the home folder and choose the language. JSON stays English."""
    home = find_home(claude_folder())
    require_drive(home)
    language = load_config(home).language
    if as_json:
        language = "en"
    use_language(language)
    return home


def print_lines(lines: Iterable[str]) -> None:
    color = None  # click decides, by whether this is a terminal
    if os.environ.get("NO_COLOR"):
        color = False
    click.echo("\n".join(lines), color=color)


def print_json(result: Result) -> None:
    click.echo(json.dumps(asdict(result)))
