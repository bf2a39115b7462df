"""Keeps the state folder bounded. History is never pruned."""

from claude_task.store import files
from claude_task.store.home import Home
from claude_task.store.live import log_name

SESSION_DAYS = 8  # by then, whatever reading an idle session repeats has expired
READING_DAYS = 35  # Claude Code deletes the transcripts that they go with after 30


def sweep(home: Home, now: float) -> None:
    for folder in (home.state, home.cache, home.file("sessions"), home.file("history")):
        files.sweep(folder, now)


def prune(home: Home, now: float) -> None:
    for name in files.names_in(home.file("readings")):
        if name < log_name(now - READING_DAYS * 86400):
            files.remove(home.file("readings", name))
    for name in files.names_in(home.file("sessions")):
        path = home.file("sessions", name)
        if name.endswith(files.TEMPORARY):
            continue
        at = files.load(path, lambda fields: float(fields["at"])) if name.endswith(".json") else None
        if at is None or now - at > SESSION_DAYS * 86400:
            files.remove(path)
