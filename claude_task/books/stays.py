"""Divides responses by the purse that was in use at the time."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby, pairwise
from math import inf
from operator import attrgetter

from claude_task.books.library import Library
from claude_task.model.cost.responses import Response, between
from claude_task.model.limits.accounts import Account
from claude_task.model.limits.cut_offs import IN_FLIGHT_SECONDS, Rejection, first_full
from claude_task.model.limits.purse import NOBODY, Purse, Stay
from claude_task.model.limits.readings import Reading, same_window
from claude_task.store.accounts import account_home
from claude_task.store.home import Home
from claude_task.store.readings import logged_after

_since = attrgetter("since")


def accounts_in_use(home: Home, library: Library, accounts: list[Account], since: float) -> list[Stay]:
    """The one that was last heard from, unless it was locked out. For a session that never reported."""
    if len(accounts) < 2:
        return []
    heard = []
    rejected = []
    for account in accounts:
        readings = [*logged_after(account_home(home, account.id), since), *account.readings.values()]
        heard += [Stay(reading.at, account.id) for reading in readings]
        rejected += [(account.id, rejection) for rejection in _rejections_when_full(library, readings, since)]
    heard.sort()
    detours = [*_detour(heard, account, rejection) for account, rejection in rejected]
    return [next(in_a_row) for _, in_a_row in groupby(sorted(heard + detours), attrgetter("purse"))]


def _rejections_when_full(library: Library, readings: list[Reading], since: float) -> Iterator[Rejection]:
    """A full meter alone locks nobody out, since extra usage may carry the work on."""
    for full in first_full(readings):
        if full.resets_at > since:
            for rejection in library.rejections(full.at - IN_FLIGHT_SECONDS):
                if same_window(rejection.resets_at, full.resets_at):
                    yield rejection


def _detour(heard: list[Stay], account: Purse, rejection: Rejection) -> list[Stay]:
    """Until any account is heard from, or the reset, work that succeeds must be another account's."""
    start = rejection.at + IN_FLIGHT_SECONDS
    before = [stay.purse for stay in heard if stay.since <= start]
    after = heard[len(before) :]
    others = [purse for purse in [*(stay.purse for stay in after), *reversed(before)] if purse != account]
    if before[-1:] != [account] or not others or start >= rejection.resets_at:
        return []
    if after and after[0].since <= rejection.resets_at:
        return [Stay(start, others[0])]
    return [Stay(start, others[0]), Stay(rejection.resets_at, account)]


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
