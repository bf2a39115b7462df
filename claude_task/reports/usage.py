"""`report`: what happened, what would have saved most, and where the allowance went."""

from collections import Counter
from math import isnan

from msgspec import Struct

from claude_task.books.books import Books
from claude_task.books.cut_offs import TRANSCRIPT_DAYS, Evidence, keep_cut_offs
from claude_task.books.keeping import keep_days
from claude_task.books.ledger import Ledger
from claude_task.books.library import Progress
from claude_task.books.spending import DayTotals, Spending
from claude_task.model.cost.cost import Cost
from claude_task.model.cost.responses import when
from claude_task.model.cost.tariff import Tariff
from claude_task.model.days import Day, is_better, merged_days
from claude_task.model.limits.accounts import FIRST
from claude_task.model.limits.cut_offs import CutOff, locked_out_seconds
from claude_task.model.limits.limit import DAY, WEEK
from claude_task.model.limits.purse import BILLED
from claude_task.model.task.outcome import Outcome
from claude_task.reports.advice import choose_advice
from claude_task.reports.breakdown import Breakdown, break_down
from claude_task.reports.detail import Detail, read_detail
from claude_task.reports.plans import Plan, read_plan, weekly_tariff
from claude_task.reports.savings import Saving
from claude_task.store.days import load_days
from claude_task.store.history import load_history
from claude_task.store.home import Home
from claude_task.tasks.opening import read_books, viewed


class Report(Struct, frozen=True):
    """The load of each of its costs is in points of a week: see `weekly_tariff`."""

    days: int | None
    since: float  # the period's start, or for all of history the first thing on record
    now: float
    kept: list[Day]
    tariff: Tariff
    has_a_rate: bool  # for any account
    breakdown: Breakdown
    plans: list[Plan]
    detail: Detail
    advice: list[Saving]
    apart: dict[str, int]  # responses that spent from no purse of ours, by model; they are in no total
    guessed_prices: list[str]

    @property
    def cut_offs(self) -> list[CutOff]:
        return sorted((cut_off for plan in self.plans for cut_off in plan.cut_offs), key=when)

    @property
    def locked_out_seconds(self) -> float:
        return sum(locked_out_seconds(plan.cut_offs, self.since, self.now) for plan in self.plans)

    @property
    def billed_usd(self) -> float:
        return self.breakdown.by["purse"].get(BILLED, Cost()).usd

    @property
    def weeks_of_detail(self) -> float:
        """Less than one is not stretched to a whole."""
        return max(1, (self.now - self.detail.since) / WEEK.seconds)

    def points(self, cost: Cost) -> float | None:
        """None where an account's rate is not known, or there is no plan at all."""
        return cost.load if self.has_a_rate and not isnan(cost.load) else None


def report(home: Home, days: int | None, now: float, progress: Progress) -> Report:
    since = _start(days, now)
    ledger = Ledger(home, now)
    ledger.library.index_new_files(max(0, since - WEEK.seconds), progress)
    books = viewed(read_books(home, "", now, ledger))
    spending = Spending(books, since)
    evidence = Evidence(books, max(0, since - WEEK.seconds))
    cut_offs = _cut_offs(books, evidence, spending, since)

    kept = load_days(home, since)
    accounts = {
        *evidence.accounts,
        *spending.on_plans,
        *(row.terms.purse for day in kept for row in day.rows),
    }
    plans = [read_plan(books, account, cut_offs, since) for account in sorted(accounts - {BILLED})]
    usual = max(spending.on_plans, key=lambda account: len(spending.on_plans[account]), default=FIRST)
    tariff = weekly_tariff(books, [plan.account for plan in plans], usual)
    totals = DayTotals(kept, spending.folders)
    detail = read_detail(books, spending, evidence, totals, tariff, usual)
    kept = _days_of_period(books, totals.days, kept, spending)

    breakdown = break_down(kept, tariff)
    _leave_to_the_collector(books, spending, detail, kept, breakdown)
    spent_from = breakdown.by["purse"]
    plans = [plan for plan in plans if plan.weeks or plan.cut_offs or plan.account in spent_from]
    was_hurt = BILLED in spent_from or any(plan.cut_offs for plan in plans)
    return Report(
        days=days,
        since=since or _first_on_record(kept, plans, now),
        now=now,
        kept=kept,
        tariff=tariff,
        has_a_rate=any(of_account.scale > 0 for of_account in tariff.others.values()),
        breakdown=breakdown,
        plans=plans,
        detail=detail,
        advice=choose_advice(detail.savings, detail.total, was_hurt),
        apart=dict(Counter(response.model for response in spending.apart)),
        guessed_prices=sorted(model for model in breakdown.by["model"] if books.prices[model].guessed),
    )


def settled_tasks(home: Home, days: int | None, now: float) -> list[Outcome]:
    since = _start(days, now)
    return [outcome for outcome in load_history(home) if outcome.ended_at >= since]


def _leave_to_the_collector(*large: object) -> None:
    """Freeing so many objects is slow. A cycle waits for the garbage collector, which our exit skips."""
    cycle: list[object] = [large]
    cycle.append(cycle)


def _start(days: int | None, now: float) -> float:
    if days:
        return max(0, now - days * DAY)
    return 0


def _cut_offs(books: Books, evidence: Evidence, spending: Spending, since: float) -> list[CutOff]:
    """A lock-out that began before the period counts too."""
    start = evidence.start_of_lock_out(since)
    if start < since:
        spending = Spending(books, start)
    return keep_cut_offs(books, evidence, spending, start)


def _days_of_period(books: Books, fresh: list[Day], kept: list[Day], spending: Spending) -> list[Day]:
    """It may begin amid its first day's work. Once that day's transcripts are gone, the whole has to do."""
    since = spending.since
    days = keep_days(books, [day for day in fresh if day.start >= since], kept, spending)
    days = [day for day in days if max(day.start, day.last_at) >= since]
    within = {day.start: day for day in days if day.start < since <= day.first_at}
    parts = []
    for day in fresh:
        whole = within.get(day.start)
        if day.start < since and (whole is None or is_better(day, whole, books.now - TRANSCRIPT_DAYS * DAY)):
            parts.append(day)
    return merged_days(days, parts)


def _first_on_record(kept: list[Day], plans: list[Plan], now: float) -> float:
    starts = [now, *(day.start for day in kept[:1])]
    for plan in plans:
        starts += [week.outcome.resets_at - WEEK.seconds for week in plan.weeks[:1]]
        starts += [cut_off.at for cut_off in plan.cut_offs[:1]]
    return min(starts)
