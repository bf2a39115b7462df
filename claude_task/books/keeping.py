"""Keeps each day's tokens and each cut-off, before Claude Code deletes the transcripts that show them."""

from collections import defaultdict
from contextlib import suppress

from claude_task.books.books import Books
from claude_task.books.spending import DayTotals, Spending, Stretch
from claude_task.model.days import Day, day_around, fuller_than_kept, merged_days
from claude_task.model.limits.cut_offs import CutOff, Rejection, find_cut_offs, first_full, with_kept
from claude_task.model.limits.limit import DAY, LONGEST_STREAM_SECONDS
from claude_task.model.limits.purse import BILLED, NOBODY, Purse
from claude_task.model.limits.readings import Reading
from claude_task.store import days as stored
from claude_task.store.accounts import account_home, account_ids
from claude_task.store.readings import logged_after

TRANSCRIPT_DAYS = 29  # after that, a full meter may seem to have had no work after it
FEW_FILES = 40  # so many take a few milliseconds, and more are summed only now and then
SELDOM_SECONDS = 900


def keep_up(books: Books) -> None:
    """At the end of a turn, which may be the last for a month."""
    library = books.ledger.library
    until = min(stored.kept_until(books.home), books.now)
    since = max(0, until - 2 * LONGEST_STREAM_SECONDS)  # rows are late, and so is a large history's listing
    if not until and library.within_reach(0):  # `report` keeps what is too much to read here
        since = min(library.within_reach(0) + DAY, books.now)
    kept = stored.load_days(books.home, since - DAY)
    since = day_around(since, kept).start if since else 0
    if books.now - until < SELDOM_SECONDS and len(library.transcripts(since)) > FEW_FILES:
        return
    spending = Spending(books, since)
    totals = DayTotals(kept, spending.folders)
    for stretch in [*(Stretch(*on_plan) for on_plan in spending.on_plans.items()), *spending.billed()]:
        totals.add(stretch)
    keep_days(books, totals.days, kept)
    keep_cut_offs(books, Evidence(books, since), spending)
    with suppress(OSError):
        stored.note_kept(books.home, books.now)


def keep_days(books: Books, fresh: list[Day], kept: list[Day]) -> list[Day]:
    """Returns all of both. `fresh` are whole days."""
    fuller = fuller_than_kept(fresh, kept)
    with suppress(OSError):  # there is another try after the next turn
        stored.save_days(books.home, fuller)
    return merged_days(kept, fuller)


class Evidence:
    """Of where each account's meter stood."""

    def __init__(self, books: Books, since: float) -> None:
        self.rejections: dict[Purse, list[Rejection]] = defaultdict(list)
        for rejection in books.ledger.library.rejections(since):
            if rejection.at <= books.now:
                self.rejections[books.purses.plan_at(rejection.session, rejection.at)].append(rejection)
        self.readings: dict[Purse, list[Reading]] = defaultdict(list)
        for account in account_ids(books.home):
            logged = logged_after(account_home(books.home, account), since)
            self.readings[account] = [reading for reading in logged if reading.at <= books.now]
        self.accounts = sorted({*self.readings, *self.rejections} - {BILLED, NOBODY})

    def start_of_lock_out(self, at: float) -> float:
        """Of the earliest that may still have held then; or else that time itself."""
        starts = [at]
        for account in self.accounts:
            stops = self.rejections[account] + first_full(self.readings[account])
            starts += [stop.at for stop in stops if stop.at < at < stop.resets_at]
        return min(starts)


def keep_cut_offs(books: Books, evidence: Evidence, spending: Spending, since: float = 0) -> list[CutOff]:
    """Returns all that there have been, in time order. `spending` goes back to `since` at least."""
    kept = stored.load_cut_offs(books.home)
    oldest_reading = max(since, books.now - TRANSCRIPT_DAYS * DAY)
    cut_offs = []
    for account in {*evidence.accounts, *(cut_off.account for cut_off in kept)}:
        work = spending.work_of(account)
        rejections = [rejection for rejection in evidence.rejections[account] if rejection.at >= since]
        readings = [reading for reading in evidence.readings[account] if reading.at >= oldest_reading]
        fresh = [cut_off._replace(account=account) for cut_off in find_cut_offs(rejections, readings, work)]
        cut_offs += with_kept(fresh, [cut_off for cut_off in kept if cut_off.account == account], work)
    cut_offs.sort(key=lambda cut_off: (cut_off.at, cut_off.account, cut_off.window))
    if cut_offs != kept:
        with suppress(OSError):
            stored.save_cut_offs(books.home, cut_offs)
    return cut_offs
