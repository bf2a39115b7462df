"""Runs a stored command the way Claude Code does."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

CHAIN_SECONDS = 3  # how long another status line may hold ours up


def shell_command(command: str) -> list[str]:
    if os.name == "posix":
        return ["/bin/sh", "-c", command]
    # On Windows the client uses Git Bash.
    return [shutil.which("bash") or "bash", "-c", command]


def run_trial(
    command: str, claude: str, variables: dict[str, str], seconds: float
) -> subprocess.CompletedProcess[bytes]:
    """Run a hook or a status line on a harmless event, as a client whose config folder is `claude`."""
    payload = {"session_id": "doctor", "hook_event_name": "Stop"}
    return subprocess.run(
        shell_command(command),
        input=json.dumps(payload).encode(),
        capture_output=True,
        env=os.environ | variables | {"CLAUDE_CONFIG_DIR": claude},
        timeout=seconds,
    )


def run_chained(command: str, payload: bytes) -> bytes:
    """The output of the status line that was there before ours. Neither it nor its children outlive us."""
    # The client sends SIGTERM to a render that is still running when the next begins.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    child = subprocess.Popen(
        shell_command(command),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        output, _ = child.communicate(payload, CHAIN_SECONDS)
        return output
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
