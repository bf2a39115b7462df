"""Keeps the state folder bounded. History, the days and the weeks' outcomes are never pruned."""

import os

from claude_task.model.limits.limit import DAY
from claude_task.store import files, heard, history, prompts, readings, sessions, weeks
from claude_task.store.accounts import account_home, account_ids
from claude_task.store.days import FOLDER as DAYS_FOLDER
from claude_task.store.home import Home

SESSION_DAYS = 8
EVIDENCE_DAYS = 35  # readings, and each session's purse; Claude Code deletes their transcripts after 30


def sweep(home: Home, now: float) -> None:
    """On every save, so it lists only folders that stay short."""
    heard.forget_silent_sessions(home, now)
    files.sweep(home.cache, now)
    for folder in (history.FOLDER, heard.FOLDER, prompts.FOLDER):
        files.sweep(home.file(folder), now)
    for account_id in account_ids(home):
        files.sweep(account_home(home, account_id).state, now)


def prune(home: Home, now: float) -> None:
    oldest_log = readings.log_name(now - EVIDENCE_DAYS * DAY)
    for account_id in account_ids(home):
        weeks.keep_ended_weeks(account_home(home, account_id), now)
        folder = account_home(home, account_id).file(readings.LOG)
        for name in files.names_in(folder):
            if name < oldest_log:
                files.remove(os.path.join(folder, name))
    files.sweep(home.file(DAYS_FOLDER), now)
    files.sweep(home.file(sessions.FOLDER), now)
    for name in files.names_in(home.file(sessions.FOLDER)):
        path = home.file(sessions.FOLDER, name)
        kept_days = EVIDENCE_DAYS if name.endswith(f".{sessions.SNAPSHOT}.json") else SESSION_DAYS
        if not name.endswith(files.TEMPORARY) and now - _written_at(path) > kept_days * DAY:
            files.remove(path)


def _written_at(path: str) -> float:
    if not path.endswith(".json"):  # set aside as damaged
        return 0
    return files.load(path, lambda fields: float(fields["at"])) or 0
