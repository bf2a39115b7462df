"""Small files that the light path leaves for the next command, in folders that stay short."""

from typing import NamedTuple

from claude_task.model.limits.limit import HOUR
from claude_task.store import files
from claude_task.store.home import Home
from claude_task.store.sessions import safe_name

HEARD = "heard"
PROMPTS = "prompts"
HEARD_SECONDS = HOUR  # longer than a session counts as live, and than a listing of transcripts is trusted
RENEWED_SECONDS = 300  # and not on every turn, since a write takes ten times as long as a read


class PromptMark(NamedTuple):
    """A prompt to a session with an open task, which the board has yet to take in."""

    at: float
    session: str
    by_human: bool


def mark_heard(home: Home, session: str, now: float) -> None:
    path = home.file(HEARD, f"{safe_name(session)}.json")
    if abs(now - _heard_at(path)) > RENEWED_SECONDS:
        files.save(path, {"at": now, "session": session})


def heard_sessions(home: Home) -> list[str]:
    """Those that a hook or the status line has heard from lately."""
    heard = []
    for path in _paths(home, HEARD):
        session = files.load(path, lambda fields: str(fields["session"]))
        if session:
            heard.append(session)
    return heard


def forget_silent_sessions(home: Home, now: float) -> None:
    for path in _paths(home, HEARD):
        if abs(now - _heard_at(path)) > HEARD_SECONDS:
            files.remove(path)


def mark_prompt(home: Home, mark: PromptMark) -> None:
    files.save(_prompt_path(home, mark), mark._asdict())


def load_prompts(home: Home) -> list[PromptMark]:
    """Oldest first."""
    prompts = []
    for path in _paths(home, PROMPTS):
        mark = files.load(path, lambda fields: PromptMark(**fields))
        if mark:
            prompts.append(mark)
    return sorted(prompts)


def has_prompt(home: Home, session: str) -> bool:
    return any(mark.session == session for mark in load_prompts(home))


def remove_prompt(home: Home, mark: PromptMark) -> None:
    files.remove(_prompt_path(home, mark))


def _heard_at(path: str) -> float:
    return files.load(path, lambda fields: float(fields["at"])) or 0


def _prompt_path(home: Home, mark: PromptMark) -> str:
    return home.file(PROMPTS, f"{safe_name(mark.session)}.{mark.at}.json")


def _paths(home: Home, folder: str) -> list[str]:
    return [home.file(folder, name) for name in files.names_in(home.file(folder)) if name.endswith(".json")]
