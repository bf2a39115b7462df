"""Runs one heavy step of a job, and reads what it reports."""

import io
import json
import subprocess
import sys
from typing import NamedTuple

import click

from claude_task.errors import UserError
from claude_task.model.job import Job


class StepReport(NamedTuple):
    line: str = ""  # for the user
    has_started: bool = False
    try_again_at: float = 0  # at the latest; none while it is behind another job
    error: str = ""


def take_step(step: str, job: Job) -> StepReport:
    command = [sys.executable, "-P", "-m", "claude_task.commands.job_step", step, job.id]
    # A session of its own, so that a second Ctrl-C does not cut the settling short.
    process = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, start_new_session=True)
    if step == "arrive" or process.returncode != 0:  # a warning is worth giving once
        _write(process.stderr.decode(errors="replace"))
    if process.returncode != 0:
        raise UserError("error.job_step", code=process.returncode)
    report = StepReport(**json.loads(process.stdout))
    if report.error:
        raise UserError("error.as_said", problem=report.error)
    return report


def tell(line: str) -> None:
    """On standard error, since standard output is the command's."""
    if line:
        _write(f"claude-task-run: {line}\n")


def _write(text: str) -> None:
    try:
        click.echo(text, nl=False, err=True)
    except OSError:  # the job matters more, and so does its exit code, which a failed last flush would change
        sys.stderr = io.StringIO()
