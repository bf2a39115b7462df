"""Finds each account's cut-offs, and keeps them before the evidence goes."""

from collections import defaultdict
from contextlib import suppress

from claude_task.books.books import Books
from claude_task.books.spending import Spending
from claude_task.model.limits.cut_offs import CutOff, Rejection, find_cut_offs, first_full, with_kept
from claude_task.model.limits.limit import DAY, FULL
from claude_task.model.limits.purse import BILLED, NOBODY, Purse
from claude_task.model.limits.readings import Reading, same_window
from claude_task.store.accounts import account_home, account_ids
from claude_task.store.days import load_cut_offs, save_cut_offs
from claude_task.store.readings import logged_after

TRANSCRIPT_DAYS = 29  # after that, a full meter may seem to have had no work after it


class Evidence:
    """Of where each account's meter stood."""

    def __init__(self, books: Books, since: float) -> None:
        self.kept = load_cut_offs(books.home)
        self.readings: dict[Purse, list[Reading]] = defaultdict(list)
        for account in account_ids(books.home):
            logged = logged_after(account_home(books.home, account), since)
            self.readings[account] = [reading for reading in logged if reading.at <= books.now]
        self.rejections: dict[Purse, list[Rejection]] = defaultdict(list)
        for rejection in books.ledger.library.rejections(since):
            if rejection.at <= books.now:
                plans = books.purses.plans_around(rejection.session, rejection.at)
                self.rejections[self._likeliest(plans, rejection)].append(rejection)
        self.accounts = sorted({*self.readings, *self.rejections} - {BILLED, NOBODY})

    def start_of_lock_out(self, at: float) -> float:
        """Of the earliest that may still have held then; or else that time itself."""
        starts = [at]
        for account in self.accounts:
            stops = self.rejections[account] + first_full(self.readings[account])
            starts += [stop.at for stop in stops if stop.at < at < stop.resets_at]
        return min(starts)

    def disowns(self, cut_off: CutOff) -> bool:
        """Whether the rejection that began it has turned out to be another account's."""
        for account, rejections in self.rejections.items():
            for rejection in rejections:
                if rejection.at == cut_off.at and rejection.session in cut_off.sessions:
                    return account != cut_off.account
        return False

    def _likeliest(self, plans: list[Purse], rejection: Rejection) -> Purse:
        """Of its session's, the one whose window with that reset was fullest; or else the one on record."""
        if len(self.readings) < 2:
            return plans[0]
        peaks = {account: _peak(seen, rejection.resets_at) for account, seen in self.readings.items()}
        if not any(peaks.get(plan) for plan in plans):  # a change of login shows only with a response
            plans = [account for account, peak in peaks.items() if peak >= FULL] or plans
        on_record = [old.account for old in self.kept if old.holds(rejection)]
        return max(plans, key=lambda plan: (peaks.get(plan, 0), plan in on_record))


def keep_cut_offs(books: Books, evidence: Evidence, spending: Spending, since: float = 0) -> list[CutOff]:
    """Returns all that there have been, in time order. `spending` goes back to `since` at least."""
    known_since = books.now - TRANSCRIPT_DAYS * DAY
    # Transcripts may outlast the evidence of whose work they hold, so they correct nothing older.
    settled = [old for old in evidence.kept if old.at < known_since]
    recent = [old for old in evidence.kept if old.at >= known_since and not evidence.disowns(old)]

    cut_offs = list(settled)
    for account in {*evidence.accounts, *(old.account for old in recent)}:
        work = spending.work_of(account)
        rejections = []
        for rejection in evidence.rejections[account]:
            if rejection.at >= since and not any(old.holds(rejection) for old in settled):
                rejections.append(rejection)
        readings = [seen for seen in evidence.readings[account] if seen.at >= max(since, known_since)]
        fresh = [cut_off._replace(account=account) for cut_off in find_cut_offs(rejections, readings, work)]
        cut_offs += with_kept(fresh, [old for old in recent if old.account == account], work)
    cut_offs.sort(key=lambda cut_off: (cut_off.at, cut_off.account, cut_off.window))
    if cut_offs != evidence.kept:
        with suppress(OSError):
            save_cut_offs(books.home, cut_offs)
    return cut_offs


def _peak(readings: list[Reading], resets_at: float) -> float:
    return max((seen.used for seen in readings if same_window(seen.resets_at, resets_at)), default=0)
