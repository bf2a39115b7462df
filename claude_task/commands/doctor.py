"""`doctor`."""

import time
from contextlib import suppress

import click

from claude_task.client.environment import claude_folder, find_caller
from claude_task.commands.shared import json_option, prepare, print_json, print_lines
from claude_task.errors import UserError
from claude_task.setup.doctor import diagnose
from claude_task.store.home import find_home
from claude_task.view import doctor as view

CHANGES_A_TASK = False


@click.command()
@json_option
def command(as_json: bool) -> int:
    """Check the wiring, and the model that each subagent runs on."""
    with suppress(UserError):  # a broken config is one of the findings
        prepare(as_json)
    diagnosis = diagnose(find_home(claude_folder()), find_caller(), time.time())
    if as_json:
        from claude_task.view.results.doctor import doctor_result

        print_json(doctor_result(diagnosis))
    else:
        print_lines(view.as_text(diagnosis))
    return 0 if diagnosis.is_sound else 1
