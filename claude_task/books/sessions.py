"""Which session a command is about."""

import os
import time

from claude_task.books.books import Books
from claude_task.client.caller import Caller
from claude_task.client.environment import as_subject
from claude_task.client.settings.files import PLUGIN
from claude_task.errors import UserError
from claude_task.model.job import job_behind
from claude_task.model.session import IDLE_SECONDS, Snapshot
from claude_task.store import sessions
from claude_task.store.heard import heard_sessions
from claude_task.store.home import Home

SHORT_ID = 8  # characters
READING_WAIT_SECONDS = 1.5  # the status line runs about 0.3 s after a response
RECENT_PROMPT_SECONDS = 600
RECENT_READING_SECONDS = 60


def find_session(books: Books, caller: Caller) -> str:
    """The caller's own; from a plain terminal, this folder's one open task or live session; else none."""
    if caller.session:
        return caller.session
    labels = _open_tasks_in(books, caller.folder) or _live_sessions_in(books, caller.folder)
    if len(labels) > 1:
        choices = [f"--session {session[:SHORT_ID]} ({label})" for session, label in labels.items()]
        raise UserError("error.which_session", choices="; ".join(choices))
    return next(iter(labels), "")


def identified(books: Books, caller: Caller) -> Caller:
    """With its session. One in the background says that nobody attends, but its user can be asked."""
    session = find_session(books, caller)
    plugin = sessions.plugin_heard(books.home, session)
    return caller._replace(
        session=session, attended=caller.attended or bool(plugin and plugin.is_interactive)
    )


def is_within(folder: str, project: str) -> bool:
    return bool(project) and as_subject(folder).startswith(as_subject(project))


def _open_tasks_in(books: Books, folder: str) -> dict[str, str]:
    labels = {}
    for task in [*(parked.task for parked in books.board.waiting()), *books.board.tasks.values()]:
        if is_within(folder, task.folder) and not job_behind(task.session):
            labels[task.session] = task.request.description
    return labels


def _live_sessions_in(books: Books, folder: str) -> dict[str, str]:
    return {snapshot.session: snapshot.model_name for snapshot in live_snapshots(books, folder)}


def live_snapshots(books: Books, folder: str) -> list[Snapshot]:
    """Of the sessions that started in `folder` or above it."""
    live = []
    for session in heard_sessions(books.home):
        snapshot = sessions.load_snapshot(books.home, session)
        if snapshot and is_within(folder, snapshot.folder) and _is_live(books, snapshot):
            live.append(snapshot)
    return live


def _is_live(books: Books, snapshot: Snapshot) -> bool:
    if books.now - snapshot.at >= IDLE_SECONDS:
        return False
    return sessions.ended_at(books.home, snapshot.session) < snapshot.at


def await_reading(home: Home, caller: Caller) -> None:
    """After a prompt, Claude's command can start before the status line has delivered that turn's reading."""
    has_plugin = os.path.isdir(os.path.join(home.claude, PLUGIN))
    if not caller.is_claude or not (has_plugin or sessions.load_snapshot(home, caller.session)):
        return
    prompt_at = sessions.load_watch(home, caller.session).prompt_at
    if time.time() - prompt_at >= RECENT_PROMPT_SECONDS:
        return
    deadline = time.monotonic() + READING_WAIT_SECONDS
    while time.monotonic() < deadline and not _has_reported(home, caller.session, prompt_at):
        time.sleep(0.02)


def _has_reported(home: Home, session: str, prompt_at: float) -> bool:
    snapshot = sessions.load_snapshot(home, session)
    if not snapshot or not snapshot.usd:
        return False
    if snapshot.sent:  # a reading from just before the prompt will do
        return snapshot.at > prompt_at - RECENT_READING_SECONDS
    return snapshot.at > prompt_at
