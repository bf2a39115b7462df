"""Which sessions a hook or the status line has heard from lately, in a folder that stays short."""

from claude_task.model.limits.limit import HOUR
from claude_task.store import files
from claude_task.store.home import Home
from claude_task.store.sessions import safe_name

FOLDER = "heard"
HEARD_SECONDS = HOUR  # longer than a session counts as live, and than a listing of transcripts is trusted
RENEWED_SECONDS = 300  # and not on every turn, since a write takes ten times as long as a read


def mark_heard(home: Home, session: str, now: float) -> None:
    path = home.file(FOLDER, f"{safe_name(session)}.json")
    if abs(now - _heard_at(path)) > RENEWED_SECONDS:
        files.save(path, {"at": now, "session": session})


def heard_sessions(home: Home) -> list[str]:
    """Those that a hook or the status line has heard from lately."""
    heard = []
    for path in files.paths_in(home.file(FOLDER), ".json"):
        session = files.load(path, lambda fields: str(fields["session"]))
        if session:
            heard.append(session)
    return heard


def forget_silent_sessions(home: Home, now: float) -> None:
    for path in files.paths_in(home.file(FOLDER), ".json"):
        if abs(now - _heard_at(path)) > HEARD_SECONDS:
            files.remove(path)


def _heard_at(path: str) -> float:
    return files.load(path, lambda fields: float(fields["at"])) or 0
