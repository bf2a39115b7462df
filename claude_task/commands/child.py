"""Runs a job's command as if we were not there: its streams, signals and exit code are its own."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from types import FrameType

lazy import psutil

from claude_task.errors import UserError

PASSED_ON = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2")
FROM_THE_KEYBOARD = ("SIGINT", "SIGQUIT")
GRACE_SECONDS = 10


def find_program(name: str) -> str:
    program = shutil.which(name)
    if program is None:
        raise UserError("error.no_program", name=name)
    return program


def run_child(command: list[str], variables: dict[str, str], is_over: Callable[[], bool]) -> int:
    """`is_over` is asked every second. A negative result is the signal that ended the command."""
    child = None
    early_signals = []

    def pass_on(number: int, _: FrameType | None) -> None:
        if child is None:
            early_signals.append(number)
        elif signal.Signals(number).name not in FROM_THE_KEYBOARD or not _has_the_keyboard():
            child.send_signal(number)

    for number in signal.Signals:
        # What we were told to ignore, as by nohup, the command must inherit as ignored.
        if number.name in PASSED_ON and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, pass_on)
    child = subprocess.Popen(command, env=os.environ | variables, close_fds=False)
    for early in early_signals:
        child.send_signal(early)
    while True:
        try:
            return child.wait(timeout=1)
        except subprocess.TimeoutExpired:
            if is_over():
                _end_with_its_children(child.pid)


def stop_passing_on() -> None:
    """The command has ended, so a signal is now for us."""
    for number in signal.Signals:
        if number.name in PASSED_ON and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)


def exit_as(code: int) -> int:
    """A shell stops a loop only if its command died of the signal, so we die of the same one."""
    if code < 0 and sys.platform == "win32":
        return 128 - code
    if code < 0:
        with suppress(OSError):  # SIGKILL has no handler to reset
            signal.signal(-code, signal.SIG_DFL)
        os.kill(os.getpid(), -code)
    return code


def _end_with_its_children(pid: int) -> None:
    """They share our process group, so that the terminal treats them as the user's own."""
    family = []
    with suppress(psutil.Error):
        family = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
    for member in family:
        with suppress(psutil.Error):
            member.terminate()
    _, survivors = psutil.wait_procs(family, timeout=GRACE_SECONDS)
    for survivor in survivors:
        with suppress(psutil.Error):
            for member in [survivor, *survivor.children(recursive=True)]:
                member.kill()


def _has_the_keyboard() -> bool:
    """Then Ctrl-C has reached the command already, and a second one would mean something else to it."""
    if sys.platform == "win32":
        return True
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False
