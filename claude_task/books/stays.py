"""Divides responses by the purse that was in use at the time."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby, pairwise
from math import inf
from operator import attrgetter

from claude_task.model.cost.responses import Response, between
from claude_task.model.limits.accounts import Account
from claude_task.model.limits.purse import NOBODY, Purse, Stay
from claude_task.store.accounts import account_home
from claude_task.store.home import Home
from claude_task.store.readings import logged_after

_since = attrgetter("since")


def accounts_in_use(home: Home, accounts: list[Account], since: float) -> list[Stay]:
    """The one that was last heard from, at each time. It stands in for a session that never reported."""
    if len(accounts) < 2:
        return []
    heard = []
    for account in accounts:
        logged = logged_after(account_home(home, account.id), since)
        heard += [Stay(reading.at, account.id) for reading in [*logged, *account.readings.values()]]
    return [next(in_a_row) for _, in_a_row in groupby(sorted(heard), attrgetter("purse"))]


def by_stay(responses: list[Response], stays: list[Stay]) -> Iterator[tuple[Purse | None, list[Response]]]:
    """Both are in time order. The first stay also covers what came before it."""
    if not stays:
        yield None, responses
        return
    first = bisect_left(stays, responses[0].at, lo=1, key=_since) - 1
    past_last = bisect_left(stays, responses[-1].at, lo=1, key=_since)
    start = 0.0
    for stay, following in pairwise([*stays[first:past_last], Stay(inf, NOBODY)]):
        yield stay.purse, between(responses, start, following.since)
        start = following.since
