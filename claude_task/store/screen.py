"""Lines for the user. The plugin draws them above the prompt; without it, the next hook shows them."""

from typing import Literal
lazy from contextlib import suppress

from claude_task.store import files
from claude_task.store.home import Home
from claude_task.store.sessions import plugin_heard, session_file

type Kind = Literal["task", "denial", "notice", "suggestion"]
READING_SECONDS = 3


def screen_path(home: Home, session: str) -> str:
    return session_file(home, session, "screen")


def has_a_screen(home: Home, session: str) -> bool:
    plugin = plugin_heard(home, session)
    return plugin is not None and plugin.is_interactive


def leave_line(home: Home, session: str, kind: Kind, line: str, now: float) -> None:
    """It replaces the last of its kind. News of a task replaces them all."""
    with suppress(OSError):  # Claude still has to be told
        if not has_a_screen(home, session):
            files.save(session_file(home, session, kind), {"at": now, "line": line})
            return
        lines: dict[str, str] = {}
        if kind != "task":
            lines = files.load(screen_path(home, session), lambda fields: dict(fields["lines"])) or {}
        files.save(screen_path(home, session), {"at": now, "lines": lines | {kind: line}})


def clear_screen(home: Home, session: str) -> None:
    with suppress(OSError):
        files.remove(screen_path(home, session))


def clear_what_was_read(home: Home, session: str, now: float) -> None:
    """A prompt that was typed during a compaction comes at the same moment as that one's line."""
    noticed_at = files.load(
        screen_path(home, session), lambda fields: float(fields["at"]) if "notice" in fields["lines"] else 0
    )
    if noticed_at is not None and abs(now - noticed_at) > READING_SECONDS:
        clear_screen(home, session)


def take_line(home: Home, session: str, kind: Kind) -> str:
    """Each line is given once."""
    path = session_file(home, session, kind)
    line = files.load(path, lambda fields: str(fields["line"]))
    if line is None:
        return ""
    files.remove(path)
    return line
