"""The latest readings, and the log of all. Neither needs the lock: see docs/architecture.md."""

import time

from claude_task.model.limits.limit import DAY, FULL, WEEK
from claude_task.model.limits.readings import Reading, Readings, latest_of
from claude_task.store import files
from claude_task.store.files import Fields
from claude_task.store.home import Home

LATEST = "limits.json"
LOG = "readings"
FULL_MARK = b'"used":100'


def load_latest(home: Home, now: float) -> Readings:
    """From the log, if the file of the latest is lost."""
    latest = files.load(home.file(LATEST), _latest)
    if latest:
        return latest
    logged = logged_after(home, now - WEEK.seconds)
    return latest_of([reading for reading in logged if reading.at <= now])


def save_latest(home: Home, readings: Readings) -> None:
    fields = {}
    for window, reading in readings.items():
        fields[window] = reading._asdict()
    files.save(home.file(LATEST), fields)


def log(home: Home, reading: Reading) -> None:
    files.append(home.file(LOG, log_name(reading.at)), files.encode(reading._asdict()))


def logged_after(home: Home, start: float) -> list[Reading]:
    """In time order."""
    return [reading for reading in _read_logs(home, log_name(start)) if reading.at > start]


def logged_from_first_full(home: Home, start: float) -> list[Reading]:
    """All that can show a window full after `start`. Most days have none, and then nothing is decoded."""
    for name in files.names_in(home.file(LOG)):
        if name >= log_name(start - WEEK.seconds) and FULL_MARK in (files.read(home.file(LOG, name)) or b""):
            return _read_logs(home, name)
    return []


def count_unreadable(home: Home) -> dict[str, int]:
    return files.count_unreadable(home.file(LOG), _reading, "reading")


def log_name(at: float) -> str:
    return time.strftime("%Y-%m-%d.jsonl", time.gmtime(at))


def _read_logs(home: Home, first_name: str) -> list[Reading]:
    logged = []
    for name in files.names_in(home.file(LOG)):
        if name >= first_name:
            logged += files.load_lines(home.file(LOG, name), _reading, "reading")
    return sorted(logged, key=lambda reading: reading.at)


def _latest(fields: Fields) -> Readings:
    return latest_of([_reading(reading) for reading in fields.values()])


def _reading(fields: Fields) -> Reading:
    reading = Reading(
        window=fields["window"],
        used=float(fields["used"]),
        resets_at=float(fields["resets_at"]),
        at=float(fields["at"]),
        session=str(fields["session"]),
    )
    is_near_its_reset = abs(reading.resets_at - reading.at) <= reading.limit.seconds + 2 * DAY
    if not 0 <= reading.used <= FULL or not is_near_its_reset:
        raise ValueError("an impossible reading")
    return reading
