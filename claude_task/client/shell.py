"""Runs a stored command the way Claude Code does."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

CHAIN_SECONDS = 3


def shell_command(command: str) -> list[str]:
    # On Windows the client uses Git Bash.
    return ["/bin/sh" if os.name == "posix" else shutil.which("bash") or "bash", "-c", command]


def run_chained(command: str, payload: bytes) -> bytes:
    """The output of the status line that was there before ours. Neither it nor its children outlive us."""
    # The client sends SIGTERM to a render that is still running when the next begins.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    pipe = subprocess.PIPE
    child = subprocess.Popen(
        shell_command(command), stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, start_new_session=True
    )
    try:
        return child.communicate(payload, CHAIN_SECONDS)[0]
    except subprocess.TimeoutExpired as late:
        return late.stdout or b""
    finally:
        if child.returncode is None:
            _end(child)


def _end(child: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            child.kill()
        else:
            os.killpg(child.pid, signal.SIGKILL)
