"""A line for the user, on its way to the next hook that can show it."""

from typing import Literal

from claude_task.store import files
from claude_task.store.home import Home
from claude_task.store.sessions import session_file

Kind = Literal["verdict", "denial"]


def leave_line(home: Home, session: str, kind: Kind, line: str, now: float) -> None:
    """It replaces an earlier one of its kind."""
    try:
        files.save(session_file(home, session, kind), {"at": now, "line": line})
    except OSError:  # Claude still has to be told
        return


def take_line(home: Home, session: str, kind: Kind) -> str:
    """Each line is given once."""
    path = session_file(home, session, kind)
    line = files.load(path, lambda fields: str(fields["line"]))
    if line is None:
        return ""
    files.remove(path)
    return line
