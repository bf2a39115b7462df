"""Billed spend over time. It outlasts the transcripts, and holds each response once.

A session's spend is known twice over. Its transcripts are up to date after every turn of every agent. The
client's counter comes later, but includes what no transcript holds. Whichever is larger counts.
"""

from typing import NamedTuple

from claude_task.model.limits.calendar import STEP_SECONDS, Period, period_around
from claude_task.model.limits.limit import BUDGETS, LONGEST_STREAM_SECONDS
from claude_task.model.limits.readings import Reading, Readings

Series = dict[int, float]  # dollars, by the start of each quarter hour, so that any time zone can sum them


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
    closed = _within(bills.closed, Period(earliest_start(now), closed_until))
    for series in _fullest(bills, counted, Period(earliest_start(now), closed_until)):
        for quarter, usd in series.items():
            closed[quarter] = closed.get(quarter, 0) + usd
    written = {}
    for session, series in bills.written.items():
        if max(series) >= closed_until:
            written[session] = _within(series, Period(closed_until, max(series) + 1))
    return Bills(read_until, recent, written, closed, closed_until)


def earliest_start(now: float) -> float:
    """Of any budget's present period."""
    return min(period_around(name, now).start for name in BUDGETS)


def budget_readings(names: list[str], bills: Bills, counted: dict[str, Series], now: float) -> Readings:
    readings = {}
    for name in names:
        period = period_around(name, now)
        spent = sum(_within(bills.closed, period).values())
        for series in _fullest(bills, counted, period):
            spent += sum(series.values())
        readings[name] = Reading(name, spent, period.end, now)
    return readings


def _fullest(bills: Bills, counted: dict[str, Series], period: Period) -> list[Series]:
    """For each session, the larger of its two accounts of the part of `period` that is not closed."""
    period = period._replace(start=max(period.start, bills.closed_until))
    fullest = []
    for session in sorted(bills.written.keys() | counted.keys()):
        in_transcripts = _within(bills.written.get(session, {}), period)
        by_counter = _within(counted.get(session, {}), period)
        if sum(by_counter.values()) > sum(in_transcripts.values()):
            fullest.append(by_counter)
        else:
            fullest.append(in_transcripts)
    return fullest


def _within(series: Series, period: Period) -> Series:
    return {quarter: usd for quarter, usd in series.items() if period.start <= quarter < period.end}
