"""Checks on what people type, and turning any failure into one line. Both scripts use them."""

import os
from collections.abc import Callable
from contextlib import suppress

import click

from claude_task.client.environment import clean
from claude_task.commands.usage import usage_problem
from claude_task.errors import UserError
from claude_task.view.text import explain, say, shorten
lazy from claude_task.commands.language import use_users_language

# Bounds on input, far beyond any real task, that catch a slip of the keyboard.
MOST_MINUTES = 7 * 24 * 60
MOST_TURNS = 10_000
LONGEST_TEXT = 1_000

EXIT_CODES = {"ok": 0, "confirm": 10, "refuse": 11, "unknown": 12}
EXIT_FAILURE = 1
EXIT_USAGE = 2
EXIT_INTERRUPTED = 130  # as shells report Ctrl-C


def within(name: str, least: float, most: float, kind: type[float] = int) -> Callable[[str], float]:
    """A number's type for click. Its own ranges let NaN through."""

    def convert(value: str) -> float:
        with suppress(ValueError):
            number = kind(value)
            if least <= number <= most:
                return number
        key = "error.number"
        if kind is int:
            key = "error.whole_number"
        raise UserError(key, name=name, least=least, most=f"{most:,}", value=shorten(value, 30))

    return convert


def checked_description(text: str) -> str:
    description = clean(text).strip()
    if not description:
        raise UserError("error.no_description")
    if len(description) > LONGEST_TEXT:
        raise UserError("error.long_description", most=f"{LONGEST_TEXT:,}")
    return description


def exit_code_of(command: Callable[[], int | None]) -> int:
    try:
        return command() or 0
    except click.UsageError as error:
        use_users_language()
        _tell(usage_problem(error))
        return EXIT_USAGE
    except UserError as error:
        return _fail(error)
    except OSError as error:
        if error.filename or isinstance(error, FileNotFoundError):  # only the current folder goes unnamed
            return _fail(UserError("error.file", path=error.filename or os.curdir, problem=error.strerror))
        return _fail(UserError("error.system", problem=error.strerror or error))
    except UnicodeEncodeError as error:
        return _fail(UserError("error.name_encoding", encoding=error.encoding))
    except click.Abort:
        return EXIT_INTERRUPTED


def _fail(error: UserError) -> int:
    use_users_language()  # the command may have failed before it could choose
    _tell(explain(error))
    return EXIT_FAILURE


def _tell(problem: str) -> None:
    click.echo(say("error", problem=problem), err=True)
