"""Errors from the status line and the hooks, which must not show them."""

import os
from contextlib import suppress

from claude_task.store import files
from claude_task.store.home import Home

LARGEST_LOG = 64_000
EARLIER = ".old"


def log_path(home: Home) -> str:
    return home.file("errors.jsonl")


def log_error(home: Home, source: str, problem: str, now: float) -> None:
    path = log_path(home)
    with suppress(OSError):  # there is nowhere left to report this one
        if os.path.exists(path) and os.path.getsize(path) > LARGEST_LOG:
            files.rename(path, path + EARLIER)
        files.append(path, files.encode({"at": now, "source": source, "problem": problem[:500]}))


def errors_since(home: Home, since: float) -> list[str]:
    logged = []
    for path in (log_path(home) + EARLIER, log_path(home)):
        logged += files.load_lines(path, lambda f: (float(f["at"]), f"{f['source']}: {f['problem']}"))
    return [text for at, text in logged if at >= since]
