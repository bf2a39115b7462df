"""The context at which the client will compact a conversation by itself."""

from claude_task.books.books import Books
from claude_task.client.settings.session import SessionSettings
from claude_task.model.cost.conversation import (
    COMPACTION_MARGIN,
    OVERSHOOT,
    SUMMARY_RESERVE,
    USUAL_COMPACTION_POINT,
    Conversation,
)
from claude_task.model.cost.names import normalise
from claude_task.model.limits.limit import DAY
from claude_task.store.sessions import load_snapshot


def compacts_at(books: Books, session: str, settings: SessionSettings, conversation: Conversation) -> float:
    """The settings and this session's own compactions come first, then what other sessions showed."""
    if not settings.compacts_by_itself:
        return conversation.context_limit
    points = _by_settings(settings, conversation)
    own = books.ledger.library.main_scan(session, books.now - DAY)
    compacted = _of_model(own.compacted_at, conversation.model)
    if compacted:
        points.append(compacted)
    if points:
        return min(points)
    return _as_last_seen(books, conversation)


def _by_settings(settings: SessionSettings, conversation: Conversation) -> list[float]:
    points = []
    window = conversation.context_limit
    if settings.compact_window:
        window = min(window, settings.compact_window)
        points.append(window - COMPACTION_MARGIN)
    if settings.compact_share:
        points.append(settings.compact_share * (window - SUMMARY_RESERVE))
    return points


def _as_last_seen(books: Books, conversation: Conversation) -> float:
    for session, scan in reversed(books.recent_scans.items()):
        snapshot = load_snapshot(books.home, session)
        if snapshot and snapshot.context_limit not in (0, conversation.context_limit):
            continue
        compacted = _of_model(scan.compacted_at, conversation.model)
        if compacted:
            return compacted
        if _of_model(scan.largest_context, conversation.model) > USUAL_COMPACTION_POINT + OVERSHOOT:
            return conversation.context_limit
    return USUAL_COMPACTION_POINT


def _of_model(contexts: dict[str, int], wanted: str) -> int:
    for model, context in contexts.items():
        if normalise(model) == normalise(wanted):
            return context
    return 0
