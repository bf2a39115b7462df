"""Billed spend over time. It outlasts the transcripts, and holds each response once.

A session's spend is known twice over. Its transcripts are up to date after every turn of every agent. The
client's counter comes later, but includes what no transcript holds. So the transcripts count, and of each
rise of the counter, the part that they have not shown already.
"""

from typing import NamedTuple

from claude_task.model.limits.calendar import STEP_SECONDS, Period, period_around
from claude_task.model.limits.limit import BUDGETS, DAY, LONGEST_STREAM_SECONDS
from claude_task.model.limits.readings import Reading, Readings

# Dollars, by the start of each quarter hour, so that any time zone can sum them.
type Series = dict[int, float]
type Overrides = dict[str, dict[str, float]]

LATEST_REPORT = 35 * DAY  # a session's snapshot is kept no longer, and a first figure is never counted
END_OF_TIME = float("inf")
SMALLEST_LEAD = 0.005  # dollars; less is the rounding of two sums


class Charge(NamedTuple):
    id: str
    at: float
    usd: float
    session: str


class Bills(NamedTuple):
    read_until: float = 0  # every transcript's responses before this are in
    recent: dict[str, Charge] = {}  # those since that are in too, by id
    written: dict[str, Series] = {}  # what each session's transcripts show, since `closed_until`
    closed: Series = {}  # all sessions together, before that
    closed_until: float = 0
    unreported: dict[str, Charge] = {}  # by session: what is closed, and its counter has yet to report
    prices: Overrides | None = None  # the user's, that it is counted at


class Counter(NamedTuple):
    """The client's count of a session's dollars, which is at list prices."""

    session: str
    usd: float = 0  # where it stood when it last rose
    rises: Series = {}
    model: str = ""

    def risen(self, before: float, usd: float, at: float) -> Counter:
        if self.usd <= usd:  # the status line and the plugin may both deliver the same rise
            before = max(before, self.usd)
        if usd <= before:
            return self
        return self._replace(usd=usd, rises=with_amount(self.rises, at, usd - before))


def charge_id(message: str, context: float) -> str:
    """Some gateways give every response the same id."""
    return f"{message}:{context:.0f}"


def quarter_of(at: float) -> int:
    return int(at // STEP_SECONDS * STEP_SECONDS)


def with_amount(series: Series, at: float, usd: float) -> Series:
    quarter = quarter_of(at)
    return series | {quarter: series.get(quarter, 0) + usd}


def with_charges(bills: Bills, charges: list[Charge]) -> Bills:
    """A response that is already in, as a fork's copy is, adds only what it has grown by."""
    recent = dict(bills.recent)
    written = dict(bills.written)
    for charge in charges:
        known = recent.get(charge.id, charge._replace(usd=0))
        if charge.at >= bills.read_until and charge.usd > known.usd:
            recent[charge.id] = known._replace(usd=charge.usd)
            series = written.get(known.session, {})
            written[known.session] = with_amount(series, known.at, charge.usd - known.usd)
    return bills._replace(recent=recent, written=written)


def brought_up_to(bills: Bills, counted: dict[str, Series], now: float) -> Bills:
    """Once every transcript has been read. It keeps the record small, since each turn reads it."""
    read_until = max(bills.read_until, quarter_of(now - LONGEST_STREAM_SECONDS))
    recent = {}
    for charge in bills.recent.values():
        if charge.at >= read_until:
            recent[charge.id] = charge

    today = period_around("day", now)
    closed_until = max(bills.closed_until, period_around("day", today.start - 1).start)
    closed = dict(bills.closed)
    written = {}
    unreported = {}
    for session in _sessions(bills, counted):
        spent, lead = _merged(bills, counted, session, closed_until)
        closed = _sum(closed, spent)
        if lead.usd > SMALLEST_LEAD and now - lead.at < LATEST_REPORT:
            unreported[session] = lead
        if still_open := _within(bills.written.get(session, {}), Period(closed_until, END_OF_TIME)):
            written[session] = still_open
    closed = _within(closed, Period(earliest_start(now), END_OF_TIME))
    return Bills(read_until, recent, written, closed, closed_until, unreported, bills.prices)


def recounted(bills: Bills, before: list[Charge], after: list[Charge], now: float) -> Bills:
    """With every transcript counted afresh. What they do not explain, as they were priced `before`, stays."""
    old = with_charges(Bills(), before).written
    fresh = with_charges(Bills(), after)
    closed = bills.closed
    written = dict(bills.written)
    for session, series in old.items():
        closed = _less(closed, _within(series, Period(0, bills.closed_until)))
        written[session] = _sum(_less(written.get(session, {}), series), fresh.written.get(session, {}))
    closed_until = min(bills.closed_until, period_around("day", now).start)
    return Bills(0, fresh.recent, written, closed, closed_until)


def has_clock_gone_back(bills: Bills, now: float) -> bool:
    """Then responses to come would be taken for ones that are in already."""
    return bills.read_until > now - LONGEST_STREAM_SECONDS / 2


def risen_since(counters: list[Counter], start: float) -> float:
    return sum(sum(_within(counter.rises, Period(start, END_OF_TIME)).values()) for counter in counters)


def earliest_start(now: float) -> float:
    """Of any budget's present period."""
    return min(period_around(name, now).start for name in BUDGETS)


def budget_readings(bills: Bills, counted: dict[str, Series], now: float) -> Readings:
    """Of every period, whether or not it has a budget."""
    spends = [bills.closed]
    for session in _sessions(bills, counted):
        spends.append(_merged(bills, counted, session, END_OF_TIME)[0])
    readings = {}
    for name in BUDGETS:
        period = period_around(name, now)
        spent = sum(sum(_within(series, period).values()) for series in spends)
        readings[name] = Reading(name, spent, period.end, now)
    return readings


def _sessions(bills: Bills, counted: dict[str, Series]) -> list[str]:
    return sorted(bills.written.keys() | counted.keys() | bills.unreported.keys())


def _merged(bills: Bills, counted: dict[str, Series], session: str, until: float) -> tuple[Series, Charge]:
    """A session's spend that is not closed, and how far its transcripts are then ahead of its counter."""
    written = _within(bills.written.get(session, {}), Period(0, until))
    rises = _within(counted.get(session, {}), Period(bills.closed_until, until))
    lead = bills.unreported.get(session, Charge("", 0, 0, session))
    spent = {}
    for quarter in sorted(written.keys() | rises.keys()):
        ahead = lead.usd + written.get(quarter, 0) - rises.get(quarter, 0)
        spent[quarter] = written.get(quarter, 0) + max(0, -ahead)
        if quarter in rises:  # it covers all that had ended; an older lead is from before counting began
            ahead = min(ahead, written.get(quarter, 0) + written.get(quarter - STEP_SECONDS, 0))
        lead = lead._replace(at=quarter, usd=max(0, ahead))
    return spent, lead


def _sum(one: Series, other: Series) -> Series:
    return one | {quarter: one.get(quarter, 0) + usd for quarter, usd in other.items()}


def _less(one: Series, other: Series) -> Series:
    return {quarter: max(0, usd - other.get(quarter, 0)) for quarter, usd in one.items()}


def _within(series: Series, period: Period) -> Series:
    return {quarter: usd for quarter, usd in series.items() if period.start <= quarter < period.end}
