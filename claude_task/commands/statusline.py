"""`claude-task-statusline`. It runs after every response, so it stays on the light path."""

import os
import sys
import time

from claude_task.client.environment import claude_folder
from claude_task.client.payload import Payload, read_stdin
from claude_task.client.protocol.status import INSIDE_VARIABLE, RELAY_OPTION, line_width
from claude_task.live.failing_open import attempt
from claude_task.live.line import SOURCE, take_in
from claude_task.store.home import find_home
from claude_task.view.language import use_language
from claude_task.view.line import status_line


def main() -> None:
    if os.environ.get(INSIDE_VARIABLE):  # a call further out has captured this payload, and draws the line
        return
    data = attempt(SOURCE, read_stdin, b"")
    # Capture comes first, since the client kills a slow render.
    line = attempt(SOURCE, lambda: _capture_and_draw(data), "")
    if sys.argv[1:] == [RELAY_OPTION]:
        _write(line, followed_by=data)
    elif line:
        _write(line)


def _write(line: str, followed_by: bytes = b"") -> None:
    """Claude Code reads UTF-8, whatever the system's code page is."""
    sys.stdout.buffer.write(line.encode(errors="replace") + b"\n" + followed_by)
    sys.stdout.buffer.flush()


def _capture_and_draw(data: bytes) -> str:
    claude = claude_folder()
    line = take_in(find_home(claude), Payload.parse(data), time.time())
    if line is None:
        return ""
    use_language(line.language)
    return status_line(line, line_width(claude))
