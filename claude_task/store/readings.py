"""The latest readings, and the log of all. Neither needs the lock: see docs/data.md."""

import time

from claude_task.model.limits.limit import WEEK
from claude_task.model.limits.readings import Reading, Readings, latest_of
from claude_task.store import files
from claude_task.store.files import Fields
from claude_task.store.home import Home

LATEST = "limits.json"
LOG = "readings"


def load_latest(home: Home) -> Readings:
    return files.load(home.file(LATEST), _latest) or {}


def save_latest(home: Home, readings: Readings) -> None:
    fields = {}
    for window, reading in readings.items():
        fields[window] = reading._asdict()
    files.save(home.file(LATEST), fields)


def latest_from_log(home: Home, now: float) -> Readings:
    """For when the file of the latest is lost."""
    return latest_of(logged_after(home, now - WEEK.seconds))


def log(home: Home, reading: Reading) -> None:
    files.append(home.file(LOG, log_name(reading.at)), files.encode(reading._asdict()))


def logged_after(home: Home, start: float) -> list[Reading]:
    """In time order."""
    logged = []
    for name in files.names_in(home.file(LOG)):
        if name >= log_name(start):
            for reading in files.load_lines(home.file(LOG, name), _reading, "reading"):
                if reading.at > start:
                    logged.append(reading)
    return sorted(logged, key=lambda reading: reading.at)


def count_unreadable(home: Home) -> dict[str, int]:
    return files.count_unreadable(home.file(LOG), _reading, "reading")


def log_name(at: float) -> str:
    return time.strftime("%Y-%m-%d.jsonl", time.gmtime(at))


def _latest(fields: Fields) -> Readings:
    return latest_of([_reading(reading) for reading in fields.values()])


def _reading(fields: Fields) -> Reading:
    return Reading(
        window=fields["window"],
        used=float(fields["used"]),
        resets_at=float(fields["resets_at"]),
        at=float(fields["at"]),
        session=fields["session"],
    )
