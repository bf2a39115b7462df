"""Keeps each day's tokens and each cut-off, before Claude Code deletes the transcripts that show them."""

from bisect import bisect_left, bisect_right
from contextlib import suppress
from operator import attrgetter

from claude_task.books.books import Books
from claude_task.books.cut_offs import TRANSCRIPT_DAYS, Evidence, keep_cut_offs
from claude_task.books.spending import DayTotals, Spending
from claude_task.model.cost.responses import when
from claude_task.model.days import Day, continued, day_around, is_better, merged_days
from claude_task.model.limits.limit import DAY, LONGEST_STREAM_SECONDS
from claude_task.store import days as stored
from claude_task.store.sessions import note_unkept

FEW_FILES = 40  # so many take a few milliseconds, and more are summed only now and then
SELDOM_SECONDS = 900


def keep_up(books: Books, may_put_off: bool = True) -> None:
    """At the end of a turn, which may be the last for a month."""
    library = books.ledger.library
    until = min(stored.kept_until(books.home), books.now)
    since = max(0, until - 2 * LONGEST_STREAM_SECONDS)  # rows are late, and so is a large history's listing
    if not until and library.within_reach(0):  # `report` keeps what is too much to read here
        since = min(library.within_reach(0) + DAY, books.now)
    kept = stored.load_days(books.home, since - DAY)
    since = day_around(since, kept).start if since else 0
    if may_put_off and books.now - until < SELDOM_SECONDS and len(library.transcripts(since)) > FEW_FILES:
        with suppress(OSError):
            note_unkept(books.home, True)
        return
    spending = Spending(books, since)
    totals = DayTotals(kept, spending.folders)
    for stretch in spending.stretches():
        totals.add(stretch)
    keep_cut_offs(books, Evidence(books, since), spending)
    with suppress(OSError):  # or else the next turn goes back as far as this one
        stored.save_days(books.home, _better_than_kept(books, totals.days, kept, spending))
        stored.note_kept(books.home, books.now)
        note_unkept(books.home, False)


def keep_days(books: Books, fresh: list[Day], kept: list[Day], spending: Spending) -> list[Day]:
    """Returns all of both. `fresh` are whole days."""
    better = _better_than_kept(books, fresh, kept, spending)
    with suppress(OSError):  # there is another try after the next turn
        stored.save_days(books.home, better)
    return merged_days(kept, better)


def _better_than_kept(books: Books, fresh: list[Day], kept: list[Day], spending: Spending) -> list[Day]:
    by_start = {day.start: day for day in kept}
    better = []
    for day in fresh:
        old = by_start.get(day.start)
        if old and 0 < old.last_at < day.last_at:  # it is larger only if a transcript has gone since
            day = max(day, continued(old, _rest_of(old, spending)), key=attrgetter("size"))
        if old is None or is_better(day, old, books.now - TRANSCRIPT_DAYS * DAY):
            better.append(day)
    return better


def _rest_of(day: Day, spending: Spending) -> Day:
    totals = DayTotals([day], spending.folders)
    for stretch in spending.stretches():
        start = bisect_right(stretch.responses, day.last_at, key=when)
        end = bisect_left(stretch.responses, day.end, key=when)
        totals.add(stretch._replace(responses=stretch.responses[start:end]))
    return totals.days[0]
