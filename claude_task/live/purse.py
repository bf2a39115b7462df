"""Whose purse a session spends from, until it gives evidence of its own."""

from claude_task.model.limits.purse import BILLED, Stay
from claude_task.model.session import Snapshot
from claude_task.store.home import Home
from claude_task.store.sessions import load_snapshot
lazy from claude_task.client.settings.session import SessionSettings
lazy from claude_task.live.own_job import own_job


def with_a_purse(home: Home, snapshot: Snapshot, folder: str) -> Snapshot:
    """Billed if its settings name a key, or else its job's."""
    if snapshot.stays or snapshot.sent:
        return snapshot
    if SessionSettings(home.claude, folder).names_a_key:
        return snapshot._replace(stays=[Stay(0, BILLED)])
    if (job := own_job(home)) and (of_job := load_snapshot(home, job.session)):
        return snapshot._replace(stays=of_job.stays)
    return snapshot
