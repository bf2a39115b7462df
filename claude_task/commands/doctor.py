"""`doctor`."""

import time

import click

from claude_task.client.caller import find_caller
from claude_task.client.environment import claude_folder
from claude_task.commands.language import use_users_language
from claude_task.commands.shared import json_option, print_json, print_lines
from claude_task.commands.usage import Command
from claude_task.setup.doctor import diagnose
from claude_task.store.home import find_home
from claude_task.view import doctor as view
from claude_task.view.results.doctor import doctor_result

NEEDS_A_YES = False


@click.command(cls=Command, help="help.doctor")
@json_option
def command(as_json: bool) -> int:
    use_users_language(as_json)  # not `prepare`: a broken config is one of the findings
    diagnosis = diagnose(find_home(claude_folder()), find_caller(), time.time())
    if as_json:
        print_json(doctor_result(diagnosis))
    else:
        print_lines(view.as_text(diagnosis))
    return 0 if diagnosis.is_sound else 1
