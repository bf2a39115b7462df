"""Errors from the status line and the hooks, which must not show them."""

import os
from contextlib import suppress

from claude_task.store import files
from claude_task.store.home import Home

LARGEST_LOG = 64_000


def log_path(home: Home) -> str:
    return home.file("errors.jsonl")


def log_error(home: Home, source: str, problem: str, now: float) -> None:
    path = log_path(home)
    with suppress(OSError):  # there is nowhere left to report this one
        if os.path.exists(path) and os.path.getsize(path) > LARGEST_LOG:
            files.rename(path, path + ".old")
        files.append(path, files.encode({"at": now, "source": source, "problem": problem[:500]}))


def errors_since(home: Home, since: float) -> list[str]:
    logged = files.load_lines(log_path(home), lambda f: (float(f["at"]), f"{f['source']}: {f['problem']}"))
    return [text for at, text in logged if at >= since]
