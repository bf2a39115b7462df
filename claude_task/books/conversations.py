"""The state of a session's conversation: its model, its context and its cache."""

import os

from claude_task.books.books import Books
from claude_task.books.compaction import compacts_at
from claude_task.books.sessions import live_snapshots
from claude_task.client.caller import Caller
from claude_task.client.settings.session import SessionSettings
from claude_task.model.cost.conversation import FRESH_CONTEXT, Conversation, cache_seconds, conversation_of
from claude_task.model.cost.names import DEFAULT_FAMILY
from claude_task.model.cost.responses import Response
from claude_task.model.limits.limit import DAY, WRONG_CLOCK_SECONDS
from claude_task.model.session import Snapshot, context_limit_for
from claude_task.store import sessions

LOOK_BACK_SECONDS = 7 * DAY


def find_conversation(books: Books, caller: Caller) -> Conversation:
    """From the status line where it runs, else from the transcript, else a fresh one."""
    snapshot = sessions.load_snapshot(books.home, caller.session) or Snapshot(caller.session, at=0)
    settings = SessionSettings(books.home.claude, start_folder(books, caller))
    conversation = _as_last_seen(books, snapshot) or _fresh(books, settings, snapshot)
    point = compacts_at(books, caller.session, settings, conversation)
    conversation = conversation._replace(compacts_at=point)
    if caller.is_claude and not caller.has_waited:  # the turn that calls us has just warmed the cache
        conversation = conversation._replace(cold=False)
    if caller.is_claude:
        return _with_look(books, caller.session, conversation)
    return conversation


def start_folder(books: Books, caller: Caller) -> str:
    """Where the session started, which its settings and agents follow even after a `cd`."""
    folder = ""
    if caller.session:
        snapshot = sessions.load_snapshot(books.home, caller.session)
        if snapshot:
            folder = snapshot.folder
        folder = folder or books.ledger.library.main_scan(caller.session, books.now - DAY).folder
    else:
        live = live_snapshots(books, caller.folder)
        if len(live) == 1:
            folder = live[0].folder
    if os.path.isdir(folder):
        return folder
    return caller.folder


def _with_look(books: Books, session: str, conversation: Conversation) -> Conversation:
    """Adds what Claude has done since the prompt."""
    prompt_at = sessions.load_watch(books.home, session).prompt_at
    if not prompt_at:
        return conversation
    look = []
    for response in books.ledger.session(session, prompt_at):
        if response.is_main_turn and prompt_at <= response.at <= books.now:
            look.append(response)
    if not look:
        return conversation
    tokens = max(0, conversation.context - look[0].context)  # a compaction may have shrunk it
    return conversation._replace(look_turns=len(look), look_tokens=tokens)


def _as_last_seen(books: Books, snapshot: Snapshot) -> Conversation | None:
    if not snapshot.model:
        turn = _last_turn(books, snapshot.session, books.now - LOOK_BACK_SECONDS)
        if turn:
            return _from_turn(turn, snapshot, books.now)
        return None
    turn = _last_turn(books, snapshot.session, snapshot.at)
    if turn and turn.at > snapshot.at:
        return _from_turn(turn, snapshot, books.now)
    return conversation_of(snapshot, cold=snapshot.is_cold(books.now) or not snapshot.context)


def _last_turn(books: Books, session: str, since: float) -> Response | None:
    if books.ledger.library.was_written(session, since):
        for response in reversed(books.ledger.session(session, since)):
            if response.is_main_turn and response.at <= books.now + WRONG_CLOCK_SECONDS:
                return response
    return None


def _from_turn(turn: Response, snapshot: Snapshot, now: float) -> Conversation:
    lasts_an_hour = not turn.write_5m
    return Conversation(
        model=turn.model,
        context=turn.context,
        context_limit=snapshot.context_limit or context_limit_for(turn.context),
        effort=snapshot.effort,
        fast=turn.fast,
        cold=now - turn.at > cache_seconds(lasts_an_hour),
        cache_lasts_an_hour=lasts_an_hour,
    )


def _fresh(books: Books, settings: SessionSettings, snapshot: Snapshot) -> Conversation:
    model = (
        sessions.load_watch(books.home, snapshot.session).model
        or settings.default_model
        or _latest_model(books)
    )
    return Conversation(model, snapshot.context or FRESH_CONTEXT, cold=True)


def _latest_model(books: Books) -> str:
    """What this user last worked with."""
    since = books.now - LOOK_BACK_SECONDS
    for session in books.ledger.library.latest_sessions(1, since):
        turn = _last_turn(books, session, since)
        if turn:
            return turn.model
    return DEFAULT_FAMILY
