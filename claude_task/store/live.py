"""The files that the status line and the per-turn hook touch. None needs a lock: see docs/data.md."""

import time

from claude_task.model.limits.readings import Limits, Reading
from claude_task.model.live import Banner, Snapshot, Summary, Watch
from claude_task.store import files
from claude_task.store.files import Fields
from claude_task.store.home import Home

SNAPSHOT = "session"


def load_limits(home: Home) -> Limits:
    return files.load(home.file("limits.json"), lambda f: {name: _reading(f[name]) for name in f}) or {}


def save_limits(home: Home, limits: Limits) -> None:
    files.save(home.file("limits.json"), {name: reading._asdict() for name, reading in limits.items()})


def log_reading(home: Home, reading: Reading) -> None:
    files.append(home.file("readings", log_name(reading.at)), files.encode(reading._asdict()))


def logged_readings(home: Home, after: float) -> list[Reading]:
    days = [name for name in files.names_in(home.file("readings")) if name >= log_name(after)]
    logged = [reading for day in days for reading in files.load_lines(home.file("readings", day), _reading)]
    return sorted((reading for reading in logged if reading.at > after), key=lambda reading: reading.at)


def limits_from_log(home: Home, now: float) -> Limits:
    """For when limits.json is lost."""
    return dict(
        sorted({reading.window: reading for reading in logged_readings(home, now - 7 * 86400)}.items())
    )


def log_name(at: float) -> str:
    return time.strftime("%Y-%m-%d.jsonl", time.gmtime(at))


def load_snapshot(home: Home, session: str) -> Snapshot | None:
    return files.load(_session_file(home, session, SNAPSHOT), lambda fields: Snapshot(**fields))


def save_snapshot(home: Home, snapshot: Snapshot) -> None:
    files.save(_session_file(home, snapshot.session, SNAPSHOT), snapshot._asdict())


def all_snapshots(home: Home) -> list[Snapshot]:
    names = [name for name in files.names_in(home.file("sessions")) if name.endswith(f".{SNAPSHOT}.json")]
    return [snapshot for name in names if (snapshot := load_snapshot(home, name.partition(".")[0]))]


def load_watch(home: Home, session: str, agent: str = "") -> Watch:
    return (
        files.load(_session_file(home, session, f"watch{agent}"), lambda fields: Watch(**fields)) or Watch()
    )


def save_watch(home: Home, session: str, agent: str, watch: Watch) -> None:
    files.save(_session_file(home, session, f"watch{agent}"), watch._asdict())


def mark_ended(home: Home, session: str, now: float) -> None:
    files.save(_session_file(home, session, "ended"), {"at": now})


def ended_at(home: Home, session: str) -> float:
    return files.load(_session_file(home, session, "ended"), lambda fields: float(fields["at"])) or 0


def load_summary(home: Home) -> Summary:
    def build(fields: Fields) -> Summary:
        banners = {session: Banner(**banner) for session, banner in fields.pop("banners").items()}
        return Summary(**fields, banners=banners)

    return files.load(home.file("summary.json"), build) or Summary()


def save_summary(home: Home, summary: Summary) -> None:
    banners = {session: banner._asdict() for session, banner in summary.banners.items()}
    files.save(home.file("summary.json"), summary._asdict() | {"banners": banners})


def _reading(fields: Fields) -> Reading:
    used, resets_at, at = (float(fields[name]) for name in ("used", "resets_at", "at"))
    return Reading(fields["window"], used, resets_at, at, fields["session"])


def _session_file(home: Home, session: str, kind: str) -> str:
    # Ids come from outside, and must not name a path.
    safe = ("".join(c if c.isalnum() or c == "-" else "_" for c in part[:64]) for part in (session, kind))
    return home.file("sessions", ".".join([*safe, "json"]))
