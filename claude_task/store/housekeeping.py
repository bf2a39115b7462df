"""Keeps the state folder bounded. History is never pruned."""

from claude_task.model.limits.limit import DAY
from claude_task.store import files, history, readings, sessions
from claude_task.store.home import Home

SESSION_DAYS = 8  # by then, whatever reading an idle session repeats has expired
READING_DAYS = 35  # Claude Code deletes the transcripts that they go with after 30


def sweep(home: Home, now: float) -> None:
    for folder in (home.state, home.cache, home.file(sessions.FOLDER), home.file(history.FOLDER)):
        files.sweep(folder, now)


def prune(home: Home, now: float) -> None:
    oldest_log = readings.log_name(now - READING_DAYS * DAY)
    for name in files.names_in(home.file(readings.LOG)):
        if name < oldest_log:
            files.remove(home.file(readings.LOG, name))
    for name in files.names_in(home.file(sessions.FOLDER)):
        path = home.file(sessions.FOLDER, name)
        if not name.endswith(files.TEMPORARY) and now - _written_at(path) > SESSION_DAYS * DAY:
            files.remove(path)


def _written_at(path: str) -> float:
    if not path.endswith(".json"):  # set aside as damaged
        return 0
    return files.load(path, lambda fields: float(fields["at"])) or 0
