"""The files of billed spend: the bills, and what each session's counter has added.

A counter has one writer, and the bills can be worked out twice alike, so neither needs the lock.
"""

from claude_task.model.limits.bills import Bills, Charge, Counter, Series
from claude_task.model.limits.limit import HOUR
from claude_task.store import files
from claude_task.store.files import Fields
from claude_task.store.home import Home
from claude_task.store.sessions import safe_name
lazy from claude_task.store.prices import own_over_listed

FILE = "bills.json"
FOLDER = "bills"
TAB = ".tab.json"
COUNTER = ".counter.json"


def load_bills(home: Home) -> Bills:
    return files.load(home.file(FILE), _bills) or Bills()


def save_bills(home: Home, bills: Bills) -> None:
    files.save(home.file(FILE), bills._asdict(), durable=True)


def all_tabs(home: Home) -> list[Charge]:
    """Format 2 kept each agent's latest charges apart from the bills."""
    charges = []
    for path in _paths(home, TAB):
        charges += files.load(path, _tab) or []
    return charges


def load_counter(home: Home, session: str) -> Counter:
    return files.load(_path(home, session), _counter) or Counter(session)


def save_counter(home: Home, counter: Counter) -> None:
    files.save(_path(home, counter.session), counter._asdict())


def all_counters(home: Home) -> list[Counter]:
    return [counter for path in _paths(home, COUNTER) if (counter := files.load(path, _counter))]


def rises_of(counters: list[Counter], bills: Bills) -> dict[str, Series]:
    """By session. Scaling to the user's own prices is rough, so it is only for one with no transcript."""
    if not bills.prices:
        return {counter.session: counter.rises for counter in counters}
    unwritten = [counter for counter in counters if counter.session not in bills.written]
    factors = own_over_listed({counter.model for counter in unwritten}, bills.prices)
    scaled = {}
    for counter in unwritten:
        factor = factors[counter.model]
        scaled[counter.session] = {quarter: factor * usd for quarter, usd in counter.rises.items()}
    return scaled


def clear_away(home: Home, bills: Bills, now: float) -> None:
    """Remove what `bills` holds. The hour is for a slower process that may yet save older bills."""
    files.sweep(home.file(FOLDER), now)
    for path in _paths(home, TAB):
        if all(charge.at < bills.read_until - HOUR for charge in files.load(path, _tab) or []):
            files.remove(path)
    for path in _paths(home, COUNTER):
        counter = files.load(path, _counter)
        if counter and max(counter.rises, default=0) < bills.closed_until:
            files.remove(path)


def _bills(fields: Fields) -> Bills:
    recent = {}
    for charge_id, charge in fields.pop("recent").items():
        recent[charge_id] = Charge(*charge)
    written = {}
    for session, series in fields.pop("written").items():
        written[session] = _series(series)
    closed = _series(fields.pop("closed"))
    unreported = {session: Charge(*lead) for session, lead in fields.pop("unreported", {}).items()}
    return Bills(**fields, recent=recent, written=written, closed=closed, unreported=unreported)


def _tab(fields: Fields) -> list[Charge]:
    return [Charge(*charge) for charge in fields["charges"]]


def _counter(fields: Fields) -> Counter:
    rises = _series(fields.pop("rises"))
    return Counter(**fields, rises=rises)


def _series(fields: Fields) -> Series:
    return {int(quarter): usd for quarter, usd in fields.items()}


def _path(home: Home, session: str) -> str:
    return home.file(FOLDER, f"{safe_name(session)}.{COUNTER}")


def _paths(home: Home, kind: str) -> list[str]:
    return files.paths_in(home.file(FOLDER), kind)
