"""What outlasts the transcripts: each day's tokens, in a file for each month, and each cut-off.

They need no lock. Two processes that race have read the same transcripts, and the next one adds what is lost.
"""

import time

import msgspec

from claude_task.model.days import Day
from claude_task.model.limits.cut_offs import CutOff
from claude_task.model.limits.limit import DAY
from claude_task.store import files
from claude_task.store.files import Fields
from claude_task.store.home import Home

FOLDER = "days"
CUT_OFFS = "cut-offs.jsonl"
KEPT_UNTIL = "kept.json"


def load_days(home: Home, since: float) -> list[Day]:
    """Those that end after `since`, in time order."""
    days = []
    for name in files.names_in(home.file(FOLDER)):
        if name.endswith(".jsonl") and name >= _month_of(max(0, since - 2 * DAY)):
            days += files.load_lines(home.file(FOLDER, name), _day, parse=msgspec.json.decode)
    return sorted((day for day in days if day.end > since), key=lambda day: day.start)


def save_days(home: Home, days: list[Day]) -> None:
    """Each takes the place of its earlier line. A line that cannot be read stays."""
    for month in {_month_of(day.start) for day in days}:
        path = home.file(FOLDER, month)
        own = [day for day in days if _month_of(day.start) == month]
        marks = [f'"start":{float(day.start)},'.encode() for day in own]
        lines = [line + b"\n" for line in files.read_lines(path) if not any(mark in line for mark in marks)]
        lines += [files.encode(msgspec.to_builtins(day) | {"start": float(day.start)}) for day in own]
        files.replace(path, b"".join(lines), durable=True)


def load_cut_offs(home: Home) -> list[CutOff]:
    return files.load_lines(home.file(CUT_OFFS), _cut_off)


def save_cut_offs(home: Home, cut_offs: list[CutOff]) -> None:
    """A line that cannot be read stays."""
    lines = [line + b"\n" for line in files.read_lines(home.file(CUT_OFFS)) if _is_damaged(line)]
    lines += [files.encode(cut_off._asdict()) for cut_off in cut_offs]
    files.replace(home.file(CUT_OFFS), b"".join(lines), durable=True)


def kept_until(home: Home) -> float:
    return files.load(home.file(KEPT_UNTIL), lambda fields: float(fields["at"])) or 0


def note_kept(home: Home, until: float) -> None:
    files.save(home.file(KEPT_UNTIL), {"at": until})


def count_unreadable(home: Home) -> dict[str, int]:
    in_days = files.count_unreadable(home.file(FOLDER), _day, "")
    return in_days | files.count_unreadable_in(home.file(CUT_OFFS), _cut_off, "")


def _is_damaged(line: bytes) -> bool:
    try:
        _cut_off(files.decode(line, CUT_OFFS))
    except files.DAMAGE:
        return True
    return False


def _cut_off(fields: Fields) -> CutOff:
    return CutOff(**fields)


def _month_of(at: float) -> str:
    return time.strftime("%Y-%m.jsonl", time.gmtime(at))


def _day(fields: Fields) -> Day:
    return msgspec.convert(fields, Day)
