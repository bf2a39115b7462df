"""`claude-task-run`. It is a script of its own, so that the allow rule does not let Claude run programs."""

import os
import signal
import sys
import time

import click

from claude_task.client import command_line
from claude_task.client.environment import JOB_VARIABLE, as_subject, claude_folder
from claude_task.commands.arguments import (
    EXIT_CODES,
    MOST_MINUTES,
    MOST_TURNS,
    checked_description,
    exit_code_of,
    within,
)
from claude_task.commands.child import exit_as, find_program, run_child, stop_passing_on
from claude_task.commands.job_queue import Wait
from claude_task.commands.job_report import take_step, tell
from claude_task.commands.language import use_users_language
from claude_task.commands.streams import use_utf8
from claude_task.commands.usage import Command
from claude_task.errors import UserError
from claude_task.model.job import Job
from claude_task.model.stop import Stop, ends_at
from claude_task.stops.job_pauses import final_stop
from claude_task.store import jobs
from claude_task.store.home import Home, find_home, require_drive
from claude_task.view.stops import job_line
from claude_task.view.text import explain, say

DEFAULT_MAX_WAIT = 6 * 60
FIRST_REQUEST_SECONDS = 30
QUIET_SECONDS = 10


@click.command(cls=Command, help="help.run")
@click.argument("description")
@click.argument("minutes", required=False, type=within("MINUTES", 0.1, MOST_MINUTES, float))
@click.option("--turns", metavar="N", type=within("--turns", 1, MOST_TURNS), help="help.run.turns")
@click.option(
    "--reserve",
    metavar="POINTS",
    default="0",
    type=within("--reserve", 0, 90, float),
    help="help.run.reserve",
)
@click.option(
    "--max-wait",
    metavar="MINUTES",
    default=str(DEFAULT_MAX_WAIT),
    type=within("--max-wait", 0, MOST_MINUTES, float),
    help="help.run.max_wait",
    show_default=str(DEFAULT_MAX_WAIT),
)
@click.pass_obj
def run(
    command: list[str],
    description: str,
    minutes: float | None,
    turns: int | None,
    reserve: float,
    max_wait: float,
) -> int:
    description = checked_description(description)
    if not command:
        raise UserError("error.no_command")
    program = command_line.behind_shim(find_program(command[0]))
    home = find_home(claude_folder())
    require_drive(home)
    use_users_language()
    job = Job(
        id=f"{round(time.time() * 1e9):020}-{os.getpid()}",
        description=description,
        minutes=minutes,
        turns=turns,
        model=command_line.model_named_in(command),
        reserve=reserve,
        longest_wait=60 * max_wait,
        folder=as_subject(os.getcwd()),
        is_bare=command_line.is_bare(command),
    )
    with jobs.queued(home, job):
        code = _run_in_its_turn(home, job, program, command)
    return exit_as(code)


def _run_in_its_turn(home: Home, job: Job, program: list[str], command: list[str]) -> int:
    try:
        has_started = Wait(home, job).for_room()
    except KeyboardInterrupt:
        return -signal.SIGINT
    if not has_started:
        tell(say("job.cancelled" if final_stop(home, job) else "job.gave_up"))
        return EXIT_CODES["refuse"]

    watcher = _StopWatcher(home, job)
    variables = command_line.job_variables(job.id, home.claude)
    setting = command_line.as_a_setting(command, variables)
    if setting:  # or the user's own background sessions would be part of this job
        del variables[JOB_VARIABLE]
    code = run_child([*program, *setting, *command[1:]], variables, watcher.has_ended)
    if code == 0 and command_line.goes_to_the_background(command):
        stop_passing_on()
        watcher.wait_for_its_sessions()
    if not jobs.members(home, job.id):
        tell(say("job.unheard"))
    ended = final_stop(home, job)
    if ended:
        tell(job_line("job.halted", ended, time.time()))
        code = EXIT_CODES["refuse"]
    _settle(job, code)
    return code


def main() -> int:
    use_utf8()
    own = sys.argv[1:]
    command = []
    if "--" in own:
        own, command = own[: own.index("--")], own[own.index("--") + 1 :]
    return exit_code_of(
        lambda: run.main(
            own, "claude-task-run", standalone_mode=False, obj=command, windows_expand_args=False
        )
    )


class _StopWatcher:
    def __init__(self, home: Home, job: Job) -> None:
        self._home = home
        self._job = job
        self._reported: Stop | None = None

    def has_ended(self) -> bool:
        """It also tells the user of each new pause."""
        stop = jobs.stop_of(self._home, self._job.id)
        if stop and not stop.answer and stop != self._reported:
            self._reported = stop
            tell(job_line("job.held", stop, time.time()))
        return stop is not None and stop.answer == "stop"

    def wait_for_its_sessions(self) -> None:
        """`claude --bg` returns at once, and its work goes on.

        A job that has ended waits too: its sessions are not our children, and stop only by meeting its stop.
        """
        quiet_until = time.time() + FIRST_REQUEST_SECONDS
        while time.time() < quiet_until:
            time.sleep(1)
            pause = None if self.has_ended() else self._reported
            is_paused = pause is not None and time.time() < ends_at(pause) + QUIET_SECONDS
            if is_paused or jobs.count_requests(self._home, self._job.id, time.time()):
                quiet_until = time.time() + QUIET_SECONDS


def _settle(job: Job, code: int) -> None:
    """The command has run, so nothing that goes wrong here may change its exit code."""
    step = "done"
    if code != 0:
        step = "failed"
    try:
        tell(take_step(step, job).line)
    except UserError as error:
        tell(explain(error))
