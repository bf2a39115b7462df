"""Which session a command is about, and what state its conversation is in."""

import os
import time

from claude_task.client.environment import Caller
from claude_task.client.settings import PLUGIN, default_model
from claude_task.errors import UserError
from claude_task.model.cost.prices import DEFAULT_FAMILY
from claude_task.model.cost.responses import Response
from claude_task.model.forecast.forecaster import COMPACTED_CONTEXT, FRESH_CONTEXT, Conversation
from claude_task.model.live import IDLE_SECONDS, Snapshot, cache_seconds
from claude_task.store import live
from claude_task.store.home import Home
from claude_task.tasks.workspace import Workspace

READING_WAIT_SECONDS = 1.5
USUAL_LIMIT, LARGE_LIMIT = 200_000, 1_000_000


def find_session(workspace: Workspace, caller: Caller) -> str:
    """The caller's own; from a plain terminal, this folder's one open task or live session; else none."""
    if caller.session:
        return caller.session
    tasks = workspace.board.tasks.values()
    found = {
        task.session: task.request.description for task in tasks if is_within(caller.folder, task.folder)
    }
    found = found or {
        snapshot.session: snapshot.model_name
        for snapshot in live.all_snapshots(workspace.home)
        if is_within(caller.folder, snapshot.folder) and _is_live(workspace, snapshot)
    }
    if len(found) > 1:
        choices = "; ".join(f"--session {session} ({label})" for session, label in found.items())
        raise UserError("error.which_session", choices=choices)
    return next(iter(found), "")


def is_within(folder: str, project: str) -> bool:
    return bool(project) and (os.path.realpath(folder) + os.sep).startswith(
        os.path.realpath(project) + os.sep
    )


def _is_live(workspace: Workspace, snapshot: Snapshot) -> bool:
    return (
        workspace.now - snapshot.at < IDLE_SECONDS
        and live.ended_at(workspace.home, snapshot.session) < snapshot.at
    )


def await_reading(home: Home, caller: Caller) -> None:
    """After a prompt, Claude's command can start before the status line has delivered that turn's reading."""
    has_source = live.load_snapshot(home, caller.session) or os.path.isdir(os.path.join(home.claude, PLUGIN))
    prompt_at = live.load_watch(home, caller.session).prompt_at if caller.is_claude and has_source else 0
    deadline = time.monotonic() + READING_WAIT_SECONDS
    while time.time() - prompt_at < 600 and time.monotonic() < deadline:
        snapshot = live.load_snapshot(home, caller.session)
        if snapshot and snapshot.usd and snapshot.at > prompt_at - (60 if snapshot.sent else 0):
            return
        time.sleep(0.02)


def find_conversation(workspace: Workspace, caller: Caller) -> Conversation:
    """From the status line where it runs, else from the transcript, else a fresh one."""
    snapshot = live.load_snapshot(workspace.home, caller.session) if caller.session else None
    since = snapshot.at if snapshot and snapshot.model else workspace.now - 7 * 86400
    written = any(t.session == caller.session for t in workspace.library.transcripts(since))
    turns = [r for r in workspace.session(caller.session, since) if r.is_main_turn] if written else []
    if snapshot and snapshot.model and not (turns and turns[-1].at > snapshot.at):
        return _from_snapshot(snapshot, caller.is_claude, workspace.now)
    if turns:
        return _from_turn(turns[-1], snapshot, caller.is_claude, workspace.now)
    model = live.load_watch(workspace.home, caller.session).model or default_model(
        workspace.home.claude, caller.folder
    )
    model = model or _latest_model(workspace)
    context = snapshot.context if snapshot and snapshot.context else FRESH_CONTEXT
    return Conversation(model, context, cold=not caller.is_claude)


def _latest_model(workspace: Workspace) -> str:
    """What this user last worked with."""
    for session in reversed(workspace.library.latest_sessions(1, since := workspace.now - 7 * 86400)):
        for response in reversed(workspace.session(session, since)):
            if response.is_main_turn:
                return response.model
    return DEFAULT_FAMILY


def _from_snapshot(snapshot: Snapshot, paid: bool, now: float) -> Conversation:
    return Conversation(
        model=snapshot.model,
        context=snapshot.context or (COMPACTED_CONTEXT if snapshot.usd else FRESH_CONTEXT),
        context_limit=snapshot.context_limit or _limit_for(snapshot.context),
        effort=snapshot.effort,
        fast=snapshot.fast,
        cold=not paid and (snapshot.is_cold(now) or not snapshot.context),
        cache_lasts_an_hour=snapshot.cache_lasts_an_hour,
    )


def _from_turn(turn: Response, snapshot: Snapshot | None, paid: bool, now: float) -> Conversation:
    lasts_an_hour = not turn.write_5m
    return Conversation(
        model=turn.model,
        context=turn.context,
        context_limit=(snapshot and snapshot.context_limit) or _limit_for(turn.context),
        effort=snapshot.effort if snapshot else "",
        fast=turn.fast,
        cold=not paid and now - turn.at > cache_seconds(lasts_an_hour),
        cache_lasts_an_hour=lasts_an_hour,
    )


def _limit_for(context: float) -> float:
    return USUAL_LIMIT if context < USUAL_LIMIT else LARGE_LIMIT
