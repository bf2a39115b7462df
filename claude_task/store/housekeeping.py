"""Keeps the state folder bounded. History and the weeks' outcomes are never pruned."""

import os

from claude_task.model.limits.limit import DAY
from claude_task.store import files, history, marks, readings, sessions, weeks
from claude_task.store.accounts import account_home, account_ids
from claude_task.store.home import Home

SESSION_DAYS = 8  # by then, whatever reading an idle session repeats has expired
READING_DAYS = 35  # Claude Code deletes the transcripts that they go with after 30


def sweep(home: Home, now: float) -> None:
    """On every save, so it lists only folders that stay short."""
    marks.forget_silent_sessions(home, now)
    files.sweep(home.cache, now)
    for folder in (history.FOLDER, marks.HEARD, marks.PROMPTS):
        files.sweep(home.file(folder), now)
    for account_id in account_ids(home):
        files.sweep(account_home(home, account_id).state, now)


def prune(home: Home, now: float) -> None:
    oldest_log = readings.log_name(now - READING_DAYS * DAY)
    for account_id in account_ids(home):
        weeks.keep_ended_weeks(account_home(home, account_id), now)
        folder = account_home(home, account_id).file(readings.LOG)
        for name in files.names_in(folder):
            if name < oldest_log:
                files.remove(os.path.join(folder, name))
    files.sweep(home.file(sessions.FOLDER), now)
    for name in files.names_in(home.file(sessions.FOLDER)):
        path = home.file(sessions.FOLDER, name)
        if not name.endswith(files.TEMPORARY) and now - _written_at(path) > SESSION_DAYS * DAY:
            files.remove(path)


def _written_at(path: str) -> float:
    if not path.endswith(".json"):  # set aside as damaged
        return 0
    return files.load(path, lambda fields: float(fields["at"])) or 0
