"""The stops that the permission dialog of `--approve` shows, kept until the command runs."""

from claude_task.model.stop import Stop, stop_from
from claude_task.store import files
from claude_task.store.files import Fields
from claude_task.store.home import Home
from claude_task.store.sessions import load_watch, session_file

KIND = "dialog"


def save_dialog(home: Home, session: str, stops: list[Stop], now: float) -> None:
    files.save(session_file(home, session, KIND), {"at": now, "stops": stops})


def take_dialog(home: Home, session: str) -> list[Stop]:
    """Empty if no dialog was shown for this call: a turn or a prompt has come since the last."""

    def stops_in(fields: Fields) -> list[Stop]:
        if fields["at"] < load_watch(home, session).at:
            return []
        return [stop_from(stop) for stop in fields["stops"]]

    path = session_file(home, session, KIND)
    stops = files.load(path, stops_in) or []
    files.remove(path)
    return stops
