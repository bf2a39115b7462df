"""The job that this process is part of. Most are part of none, and import nothing for it."""

import os

from claude_task.client.environment import JOB_VARIABLE, current_job
from claude_task.store.home import Home
lazy from claude_task.model.job import Job
lazy from claude_task.store.jobs import load_job


def own_job(home: Home) -> Job | None:
    if not current_job():
        return None
    return load_job(home, current_job())


def leave_ended_job(home: Home) -> None:
    """A process may outlive its job, as the client's background service does."""
    if current_job() and own_job(home) is None:
        del os.environ[JOB_VARIABLE]
