"""A day's tokens, in a form that is small enough to keep for good."""

from bisect import bisect_right
from operator import attrgetter
from time import localtime

from msgspec import Struct
from msgspec.structs import replace

from claude_task.model.cost.prices import LONG_PROMPT
from claude_task.model.cost.responses import Response
from claude_task.model.limits.calendar import period_around
from claude_task.model.limits.purse import Purse


class Terms(Struct, frozen=True, array_like=True, gc=False):
    """Whose tokens they are, and all that their price depends on."""

    purse: Purse
    project: str
    model: str
    by_agent: bool
    is_extra_usage: bool
    fast: bool
    us_only: bool
    is_long: bool

    @property
    def like(self) -> Response:
        """A response on these terms, for a tariff."""
        empty = Response("", "", 0, "", self.model, 0, 0, 0, 0, 0, context=self.is_long * (LONG_PROMPT + 1))
        return replace(empty, fast=self.fast, us_only=self.us_only, purse=self.purse)


class Row(Struct, array_like=True, gc=False):
    terms: Terms
    responses: int = 0
    searches: int = 0
    input: int = 0
    write_5m: int = 0
    write_1h: int = 0
    cache_read: int = 0
    output: int = 0

    def add(self, other: Row | Response, responses: int) -> None:
        self.responses += responses
        self.searches += other.searches
        self.input += other.input
        self.write_5m += other.write_5m
        self.write_1h += other.write_1h
        self.cache_read += other.cache_read
        self.output += other.output


class Day(Struct):
    """It has its own bounds, so that a change of time zone counts no hour twice."""

    date: str
    start: float
    end: float
    rows: list[Row] = []
    first_at: float = 0  # of its responses; both are zero if that was not noted
    last_at: float = 0

    @property
    def size(self) -> int:
        return sum(row.input + row.write_5m + row.write_1h + row.cache_read + row.output for row in self.rows)


def day_around(at: float, kept: list[Day]) -> Day:
    """With no rows. `kept` is in time order."""
    following = bisect_right(kept, at, key=attrgetter("start"))
    start, end = period_around("day", at)
    if following:
        before = kept[following - 1]
        if at < before.end:
            return Day(before.date, before.start, before.end)
        start = max(start, before.end)
    if following < len(kept):
        end = min(end, kept[following].start)
    return Day("{}-{:02}-{:02}".format(*localtime(at)), start, end)


def continued(day: Day, later: Day) -> Day:
    """`later` has the same day's responses after `day.last_at`."""
    rows: dict[Terms, Row] = {}
    for row in day.rows + later.rows:
        rows.setdefault(row.terms, Row(row.terms)).add(row, row.responses)
    return replace(day, rows=list(rows.values()), last_at=later.last_at)


def is_better(fresh: Day, kept: Day, purses_known_since: float) -> bool:
    """A day that has lost transcripts is smaller. Evidence of a purse may come late, and is not kept long."""
    if fresh.size != kept.size or fresh.start < purses_known_since:
        return fresh.size > kept.size
    return {row.terms: row for row in fresh.rows} != {row.terms: row for row in kept.rows}


def merged_days(kept: list[Day], fuller: list[Day]) -> list[Day]:
    return sorted({day.start: day for day in kept + fuller}.values(), key=attrgetter("start"))
