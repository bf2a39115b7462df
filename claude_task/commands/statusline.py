"""`claude-task-statusline`. It runs after every response, so it imports only the standard library."""

import os
import sys
import time

from claude_task.client.environment import claude_folder
from claude_task.client.payload import Payload, read_stdin
from claude_task.client.status import CHAIN_OPTION, from_statusline, is_measure, readings_in
from claude_task.commands.failing_open import attempt
from claude_task.commands.streams import use_utf8
from claude_task.live.capture import capture
from claude_task.model.cost.prices import Tokens
from claude_task.model.limits.readings import Limits
from claude_task.model.live import Summary
from claude_task.store import live
from claude_task.store.home import find_home
from claude_task.store.prices import load_prices
from claude_task.view.line import status_line
from claude_task.view.text import use_language

SOURCE = "statusline"
MARGIN = 4  # cells that the client keeps for itself


def main() -> None:
    use_utf8()
    data = attempt(SOURCE, read_stdin, b"")
    # Capture comes first, since the client kills a slow render.
    line = attempt(SOURCE, lambda: _capture_and_draw(Payload.parse(data)), "")
    if len(sys.argv) == 3 and sys.argv[1] == CHAIN_OPTION:
        from claude_task.client.shell import run_chained

        if theirs := attempt(SOURCE, lambda: run_chained(sys.argv[2], data), b"").rstrip():
            print(theirs.decode(errors="replace"), flush=True)
    if line:
        print(line, flush=True)


def _capture_and_draw(payload: Payload) -> str:
    home, now = find_home(claude_folder()), time.time()
    seen = from_statusline(payload, now)
    own: Limits = {reading.window: reading for reading in readings_in(seen)}
    limits = attempt(SOURCE, lambda: capture(home, payload, now), own) if seen.session else own
    if is_measure(payload):
        return ""
    summary = attempt(SOURCE, lambda: live.load_summary(home), Summary())
    use_language(summary.language)
    cold_usd = 0.0
    if seen.is_cold(now):
        rebuild = Tokens.written(seen.context, seen.cache_lasts_an_hour)
        cold_usd = load_prices(summary.prices)[seen.model].usd(rebuild, seen.context, seen.fast)
    columns = os.environ.get("COLUMNS", "")
    room = int(columns) - MARGIN if columns.isdecimal() else 120
    return status_line(seen, limits, summary.banners.get(seen.session), cold_usd, room)
