"""The stops that the permission dialog of `--approve` shows, kept until the command runs."""

from claude_task.model.stop import Stop, stop_from
from claude_task.store import files
from claude_task.store.files import Fields
from claude_task.store.home import Home
from claude_task.store.sessions import ended_at, load_watch, session_file

KIND = "dialog"


def save_dialog(home: Home, session: str, stops: list[Stop], now: float) -> None:
    files.save(session_file(home, session, KIND), {"at": now, "stops": stops})


def forget_dialog(home: Home, session: str) -> None:
    files.remove(session_file(home, session, KIND))


def take_dialog(home: Home, session: str) -> list[Stop]:
    """Empty if no dialog was shown for this call: a turn, a prompt or the session's end came after it."""

    def stops_in(fields: Fields) -> list[Stop]:
        if fields["at"] < max(load_watch(home, session).at, ended_at(home, session)):
            return []
        return [stop_from(stop) for stop in fields["stops"]]

    stops = files.load(session_file(home, session, KIND), stops_in) or []
    forget_dialog(home, session)
    return stops
