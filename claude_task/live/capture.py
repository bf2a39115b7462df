"""Records what the status line or the plugin delivers."""

from claude_task.model.limits.readings import Reading, Readings, differs, is_behind, merged
from claude_task.model.session import Snapshot
from claude_task.store import readings, sessions
from claude_task.store.home import Home


def capture(home: Home, seen: Snapshot, known: Snapshot | None) -> Readings:
    """`known` is the session's snapshot before this one. Returns the newest readings of any session."""
    responded = _has_responded(home, seen, known)
    latest = readings.load_latest(home)
    fresh = []
    for reading in seen.readings():
        if responded or _is_news(reading, known, latest):
            fresh.append(reading)

    if fresh:
        for reading in fresh:
            if differs(reading, latest.get(reading.window)):
                readings.log(home, reading)
        latest = merged(latest, fresh)
        readings.save_latest(home, latest)
    elif known and not responded:
        seen = seen._replace(at=known.at)

    if seen != known:
        sessions.save_snapshot(home, seen)
    return latest


def _has_responded(home: Home, seen: Snapshot, known: Snapshot | None) -> bool:
    if known:
        return seen.api_ms != known.api_ms or seen.usd != known.usd
    # Under `-p` nothing is drawn at startup, so the first that we hear of a session follows its prompt.
    return seen.usd > 0 and sessions.load_watch(home, seen.session).prompt_at > 0


def _is_news(reading: Reading, known: Snapshot | None, latest: Readings) -> bool:
    """An idle session repeats its last reading on every refresh, and says nothing of its age."""
    if known and reading.window in known.sent and latest:
        return reading.level != known.sent[reading.window]
    return not is_behind(reading, latest.get(reading.window))
