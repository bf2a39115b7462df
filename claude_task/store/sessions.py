"""Each session's own files. Each has one writer, or writers that agree, so they need no lock."""

from claude_task.model.limits.limit import limit_named
from claude_task.model.limits.purse import Stay
from claude_task.model.limits.readings import Level
from claude_task.model.session import Plugin, Snapshot, Watch, Work
from claude_task.store import files
from claude_task.store.files import Fields
from claude_task.store.home import Home

FOLDER = "sessions"
SNAPSHOT = "session"
LONGEST_NAME = 64


def load_snapshot(home: Home, session: str) -> Snapshot | None:
    return files.load(session_file(home, session, SNAPSHOT), _snapshot, "snapshot")


def save_snapshot(home: Home, snapshot: Snapshot) -> None:
    files.save(session_file(home, snapshot.session, SNAPSHOT), snapshot._asdict())


def load_watch(home: Home, session: str, agent: str = "") -> Watch:
    return files.load(session_file(home, session, f"watch{agent}"), _watch, "watch") or Watch()


def save_watch(home: Home, session: str, agent: str, watch: Watch) -> None:
    files.save(session_file(home, session, f"watch{agent}"), watch._asdict())


def note_unkept(home: Home, is_so: bool) -> None:
    """A turn's tokens were left for later, so the end of a session has to keep them."""
    if is_so:
        files.replace(home.file("unkept"), b"")
    else:
        files.remove(home.file("unkept"))


def has_unkept(home: Home) -> bool:
    return files.read(home.file("unkept")) is not None


def mark_ended(home: Home, session: str, now: float) -> None:
    files.save(session_file(home, session, "ended"), {"at": now})


def ended_at(home: Home, session: str) -> float:
    return files.load(session_file(home, session, "ended"), lambda fields: float(fields["at"])) or 0


def mark_plugin(home: Home, session: str, plugin: Plugin) -> None:
    files.save(session_file(home, session, "plugin"), plugin._asdict())


def forget_plugin(home: Home, session: str) -> None:
    files.remove(session_file(home, session, "plugin"))


def load_plugin(home: Home, session: str) -> Plugin | None:
    return files.load(session_file(home, session, "plugin"), lambda fields: Plugin(**fields))


def plugin_heard(home: Home, session: str) -> Plugin | None:
    """Nothing promises a wait without it. A session that has ended may be resumed with no plugin."""
    plugin = load_plugin(home, session)
    if plugin and plugin.at < ended_at(home, session):
        return None
    return plugin


def is_attended(home: Home, session: str) -> bool:
    """Its hooks say so in an IDE. Only the plugin does for a session in the background."""
    plugin = plugin_heard(home, session)
    return load_watch(home, session).attended or bool(plugin and plugin.is_interactive)


def session_ids(home: Home) -> list[str]:
    return sorted({name.partition(".")[0] for name in files.names_in(home.file(FOLDER))})


def levels_from(fields: Fields) -> dict[str, Level]:
    levels = {}
    for window, level in fields.items():
        levels[limit_named(window).name] = Level(*level)
    return levels


def _snapshot(fields: Fields) -> Snapshot:
    fields["sent"] = levels_from(fields["sent"])
    fields["stays"] = [Stay(*stay) for stay in fields["stays"]]
    return Snapshot(**fields)


def _watch(fields: Fields) -> Watch:
    fields["work"] = Work(*fields.get("work", ()))
    return Watch(**fields)


def session_file(home: Home, session: str, kind: str) -> str:
    return home.file(FOLDER, f"{safe_name(session)}.{safe_name(kind)}.json")


def safe_name(name: str) -> str:
    """Ids come from outside, and must not name a path."""
    if name.replace("-", "").isalnum():
        return name[:LONGEST_NAME]
    safe = ""
    for character in name[:LONGEST_NAME]:  # compiling a pattern would take longer
        if character.isalnum() or character == "-":
            safe += character
        else:
            safe += "_"
    return safe
