"""Records what the status line or the plugin delivers."""

from claude_task.client import status
from claude_task.client.payload import Payload
from claude_task.model.limits.readings import Limits, Reading, differs, is_behind, merged
from claude_task.model.live import Snapshot
from claude_task.store import live
from claude_task.store.home import Home


def capture(home: Home, payload: Payload, now: float) -> Limits:
    """Returns the newest readings of any session."""
    known = live.load_snapshot(home, payload["session_id"].text())
    seen = (
        status.from_measure(payload, known, now)
        if status.is_measure(payload)
        else status.from_statusline(payload, now)
    )
    responded = _has_responded(home, seen, known)
    limits = live.load_limits(home)
    if fresh := [
        reading for reading in status.readings_in(seen) if responded or _is_news(reading, known, limits)
    ]:
        for reading in fresh:
            if differs(reading, limits.get(reading.window)):
                live.log_reading(home, reading)
        live.save_limits(home, limits := merged(limits, fresh))
    if known and not responded and not fresh:
        seen = seen._replace(at=known.at)
    if seen != known:
        live.save_snapshot(home, seen)
    return limits


def _has_responded(home: Home, seen: Snapshot, known: Snapshot | None) -> bool:
    if known:
        return (seen.api_ms, seen.usd) != (known.api_ms, known.usd)
    # Under `-p` nothing is drawn at startup, so the first that we hear of a session follows its prompt.
    return seen.usd > 0 and live.load_watch(home, seen.session).prompt_at > 0


def _is_news(reading: Reading, known: Snapshot | None, limits: Limits) -> bool:
    """An idle session repeats its last reading on every refresh, and says nothing of its age."""
    if known and reading.window in known.sent and limits:
        return [reading.used, reading.resets_at] != known.sent[reading.window]
    return not is_behind(reading, limits.get(reading.window))
