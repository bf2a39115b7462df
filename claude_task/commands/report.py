"""`report`."""

import os
import sys
import time
from collections.abc import Iterable

import click
lazy from rich.console import Console
lazy from rich.progress import Progress

from claude_task.commands.arguments import within
from claude_task.commands.shared import json_option, prepare, print_json, print_lines
from claude_task.commands.usage import Command
from claude_task.errors import UserError
from claude_task.reports.usage import report, settled_tasks
from claude_task.store.home import Home
from claude_task.view.findings import caveats, what_happened
from claude_task.view.results.report import report_result
from claude_task.view.text import say
lazy from claude_task.view.page import document
lazy from claude_task.view.report import as_text

NEEDS_A_YES = False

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
@click.option("--full", is_flag=True, help="help.report.full")
@click.option("--html", "as_html", is_flag=True, help="help.report.html")
@json_option
def command(days: int | None, everything: bool, full: bool, as_html: bool, as_json: bool) -> None:
    if days and everything:
        raise UserError("error.period")
    if as_html and as_json:
        raise UserError("error.format")
    home = prepare(as_json)
    if not days and not everything:
        days = DEFAULT_DAYS
    if as_html:
        click.echo(html_page(home, time.time(), days, full))
        return
    usage = report(home, days, time.time(), _show_progress)
    if as_json:
        print_json(report_result(usage))
    elif usage.breakdown.responses:
        print_lines(as_text(usage, full))
    else:
        happened = what_happened(usage) if usage.cut_offs else []  # a lock-out may be why there was none
        print_lines([say("report.empty", path=_transcripts(home)), *happened, *caveats(usage)])


def html_page(
    home: Home, now: float, days: int | None = DEFAULT_DAYS, full: bool = False, is_sample: bool = False
) -> str:
    """The whole page, in the language in use."""
    usage = report(home, days, now, _show_progress)
    return document.as_html(usage, settled_tasks(home, days, now), _transcripts(home), full, is_sample)


def _transcripts(home: Home) -> str:
    return os.path.join(home.claude, "projects")


def _show_progress(sizes: Iterable[int], total: int) -> None:
    if not sys.stderr.isatty():  # importing rich would hold up a worker
        list(sizes)
        return
    with Progress(console=Console(stderr=True), transient=True) as progress:
        reading = progress.add_task(say("report.scanning"), total=total)
        for size in sizes:
            progress.advance(reading, size)
