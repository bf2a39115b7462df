"""`report`."""

import os
import sys
import time

import click

from claude_task.commands.arguments import within
from claude_task.commands.shared import json_option, prepare, print_json, print_lines
from claude_task.commands.usage import Command
from claude_task.errors import UserError
from claude_task.reports.usage import report
from claude_task.view import report as view
from claude_task.view.layout import bar, pad
from claude_task.view.text import say

CHANGES_A_TASK = False

DEFAULT_DAYS = 30


@click.command(cls=Command, help="help.report")
@click.option(
    "--days",
    metavar="N",
    type=within("--days", 1, 36_500),
    help="help.report.days",
    show_default=str(DEFAULT_DAYS),
)
@click.option("--all", "everything", is_flag=True, help="help.report.all")
@json_option
def command(days: int | None, everything: bool, as_json: bool) -> None:
    if days and everything:
        raise UserError("error.period")
    home = prepare(as_json)
    if not days and not everything:
        days = DEFAULT_DAYS
    usage = report(home, days, time.time(), _show_progress)
    if as_json:
        from claude_task.view.results.report import report_result

        print_json(report_result(usage))
    elif usage.breakdown.responses:
        print_lines(view.as_text(usage))
    else:
        print_lines([say("report.empty", path=os.path.join(home.claude, "projects")), *view.apart(usage)])


def _show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        line = f"{say('report.scanning')} {pad(bar(done / total, 30), 30)} {done / total:4.0%}"
        click.echo(f"\r{line if done < total else ' ' * len(line)}\r", nl=False, err=True)
