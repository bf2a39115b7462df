"""What happened on each account's plan: its windows, its weeks and its cut-offs."""

from collections import defaultdict
from math import inf
from typing import NamedTuple

from claude_task.books.books import Books
from claude_task.model.cost.responses import Response, when
from claude_task.model.limits.cut_offs import CutOff, Rejection, find_cut_offs, locked_out_seconds
from claude_task.model.limits.limit import FULL, WEEK
from claude_task.model.limits.purse import BILLED, BILLED_CREDENTIALS, NOBODY, Purse, is_plan
from claude_task.model.limits.weeks import Week, ended_weeks
from claude_task.reports.windows import Window, split_into_windows
from claude_task.store import readings
from claude_task.store.accounts import account_home, account_ids
from claude_task.store.weeks import load_weeks


class PlanWeek(NamedTuple):
    outcome: Week  # so far, if it has not ended
    has_ended: bool
    cut_offs: list[CutOff]

    @property
    def expired(self) -> float | None:
        """The points that went unused, if that is known."""
        if self.has_ended and self.outcome.seen_to_end:
            return FULL - self.outcome.used
        return None


class Plans(NamedTuple):
    """Of all accounts together, each list in time order."""

    windows: list[Window]
    weeks: list[PlanWeek]
    cut_offs: list[CutOff]
    locked_out_seconds: float
    extra_usage: list[Response]


def read_plans(books: Books, by_purse: dict[Purse, list[Response]], since: float) -> Plans:
    rejections = _rejections(books, since)
    extra_usage = _extra_usage(books, by_purse.get(BILLED, []))
    windows = []
    weeks = []
    cut_offs = []
    paid = []
    locked_out = 0.0
    for account in sorted({*account_ids(books.home), *by_purse, *rejections} - {BILLED, NOBODY}):
        on_plan = by_purse.get(account, [])
        work = on_plan
        if extra_usage[account]:
            work = sorted(on_plan + extra_usage[account], key=when)
        logged = readings.logged_after(account_home(books.home, account), since)
        logged = [reading for reading in logged if reading.at <= books.now]
        own_cut_offs = find_cut_offs(rejections[account], logged, work)
        windows += split_into_windows(on_plan, logged, rejections[account])
        weeks += _weeks(books, account, own_cut_offs, since)
        cut_offs += own_cut_offs
        paid += extra_usage[account]
        locked_out += locked_out_seconds(own_cut_offs, books.now)
    return Plans(
        windows=sorted(windows, key=lambda window: window.started_at),
        weeks=sorted(weeks, key=lambda week: week.outcome.resets_at),
        cut_offs=sorted(cut_offs, key=when),
        locked_out_seconds=locked_out,
        extra_usage=sorted(paid, key=when),
    )


def _rejections(books: Books, since: float) -> dict[Purse, list[Rejection]]:
    by_account = defaultdict(list)
    for rejection in books.ledger.library.rejections(since):
        if rejection.at <= books.now:
            by_account[books.purses.plan_at(rejection.session, rejection.at)].append(rejection)
    return by_account


def _extra_usage(books: Books, billed: list[Response]) -> dict[Purse, list[Response]]:
    """What sessions on a plan paid for: work past a full window, and fast mode."""
    by_account = defaultdict(list)
    for response in billed:
        purse = books.purses.of_session(response.session)
        is_claude = books.prices[response.model].is_claude
        if is_plan(purse) and is_claude and response.credential not in BILLED_CREDENTIALS:
            by_account[purse].append(response)
    return by_account


def _weeks(books: Books, account: Purse, cut_offs: list[CutOff], since: float) -> list[PlanWeek]:
    kept, logged = load_weeks(account_home(books.home, account), books.now)
    weeks = []
    for outcome in kept + ended_weeks(logged, now=inf):  # the present week too
        if outcome.resets_at > since:
            start = outcome.resets_at - WEEK.seconds
            own = [cut_off for cut_off in cut_offs if start <= cut_off.at < outcome.resets_at]
            weeks.append(PlanWeek(outcome, has_ended=outcome.resets_at <= books.now, cut_offs=own))
    return weeks
