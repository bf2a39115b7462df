"""What happened on each account's plan: its weeks and its cut-offs."""

from itertools import pairwise
from math import inf, nan
from typing import NamedTuple

from claude_task.books.books import Books
from claude_task.model.cost.tariff import Tariff
from claude_task.model.limits.cut_offs import CutOff
from claude_task.model.limits.limit import DAY, FULL, WEEK
from claude_task.model.limits.purse import BILLED, Purse
from claude_task.model.limits.weeks import Week, ended_weeks
from claude_task.model.summary import Rates
from claude_task.store.accounts import account_home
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


class Plan(NamedTuple):
    """One account's, within the period."""

    account: Purse
    weeks: list[PlanWeek]
    unseen: list[float]  # the ends of the weeks that have no reading at all
    cut_offs: list[CutOff]


def read_plan(books: Books, account: Purse, cut_offs: list[CutOff], since: float) -> Plan:
    cut_offs = [cut_off for cut_off in cut_offs if cut_off.account == account]
    kept, logged = load_weeks(account_home(books.home, account), books.now)
    outcomes = kept + ended_weeks(logged, now=inf)  # the present week too
    weeks = []
    for outcome in outcomes:
        if outcome.resets_at > since:
            start = outcome.resets_at - WEEK.seconds
            own = [cut_off for cut_off in cut_offs if start <= cut_off.at < outcome.resets_at]
            weeks.append(PlanWeek(outcome, has_ended=outcome.resets_at <= books.now, cut_offs=own))
    unseen = []
    for end, following in pairwise([*(outcome.resets_at for outcome in outcomes), books.now + WEEK.seconds]):
        while (end := end + WEEK.seconds) <= min(books.now, following - WEEK.seconds + DAY):
            unseen.append(end)
    in_period = [cut_off for cut_off in cut_offs if cut_off.until > since]
    return Plan(account, weeks, [end for end in unseen if end > since], in_period)


def weekly_tariff(books: Books, accounts: list[Purse], usual: Purse) -> Tariff:
    """Its load is points of the spender's own week. Where that rate is unknown it is NaN, as are its sums."""
    tariffs: dict[Purse | None, Tariff] = {BILLED: Tariff(books.prices, scale=0)}
    for account in {*accounts, usual}:
        meter = books.metering_of(account).meter
        rates = Rates(meter.rates, meter.corrections)
        if WEEK.name not in meter.rates:  # one measured in the account's last minutes is only in the summary
            rates = books.workspace.summary.accounts.get(account, rates)
        tariffs[account] = Tariff(books.prices, rates.corrections, rates.by_window.get(WEEK.name, nan))
    return Tariff(books.prices, tariffs[usual].corrections, tariffs[usual].scale, tariffs)
