"""Gathers the evidence of whose purse a session or a response spends from."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from math import inf
from operator import attrgetter

from claude_task.books.library import Library
from claude_task.model.cost.prices import DEFAULT_FAMILY, PriceList
from claude_task.model.cost.responses import Response, between, grouped, when
from claude_task.model.limits.accounts import account_named
from claude_task.model.limits.limit import DAY
from claude_task.model.limits.purse import (
    BILLED,
    NOBODY,
    Purse,
    Stay,
    full_periods,
    is_plan,
    purse_by_terms,
    with_stay,
)
from claude_task.model.session import Snapshot
from claude_task.store import readings, sessions
from claude_task.store.accounts import account_home, load_accounts
from claude_task.store.home import Home, other_homes

_terms = attrgetter("model", "fast", "credential")


class Purses:
    def __init__(self, home: Home, library: Library, prices: PriceList, now: float) -> None:
        self.accounts = load_accounts(home, now)
        self._home = home
        self._library = library
        self._prices = prices
        self._now = now
        self._other_homes = other_homes(home)
        self._snapshots: dict[str, Snapshot] = {}
        self._by_session: dict[str, Purse] = {}

    def of_session(self, session: str) -> Purse:
        """What its next response will spend from."""
        if session not in self._by_session:
            self._by_session[session] = self._find_for_session(session)
        return self._by_session[session]

    def plan_at(self, session: str, at: float) -> Purse:
        """The account of a session that is known to have been on a plan at that time."""
        snapshot = self._snapshot(session)
        reported = None
        for stay in self._stays(snapshot):
            if reported is None or stay.since < at:
                reported = stay.purse
        return self._as_reported(snapshot, reported, credential="login")

    def is_fast(self, session: str) -> bool:
        """Where no status line runs, only its last turn says."""
        snapshot = self._snapshot(session)
        if snapshot.model_name:
            return snapshot.fast
        responses = self._library.main_scan(session, self._now - DAY).responses
        return any(response.fast for response in responses[-1:])

    def as_shown(self, session: str) -> Purse | None:
        """None until the session has given evidence of its own."""
        if self._snapshot(session).purse or self._library.main_scan(session, self._now - DAY).credential:
            return self.of_session(session)
        return None

    def split(self, responses: list[Response]) -> dict[Purse, list[Response]]:
        """Each purse's responses, in time order."""
        by_purse: dict[Purse, list[Response]] = defaultdict(list)
        for session, own in grouped(responses, attrgetter("session")).items():
            for purse, run in self._runs_of_session(session, own):
                by_purse[purse] += run
        if len(by_purse) == 1:  # the usual case, which needs no sorting
            by_purse[next(iter(by_purse))] = responses
        else:
            for spent in by_purse.values():
                spent.sort(key=when)
        for purse in list(by_purse):
            if is_plan(purse):
                self._move_extra_usage(by_purse, purse)
        return by_purse

    def reported_elsewhere(self, session: str) -> bool:
        """Config folders can share their transcripts, and a session counts where it last reported."""
        for other_home in self._other_homes:
            there = sessions.load_snapshot(other_home, session)
            if there and there.at > self._snapshot(session).at:
                return True
        return False

    def _find_for_session(self, session: str) -> Purse:
        snapshot = self._snapshot(session)
        scan = self._library.main_scan(session, self._now - DAY)
        model = snapshot.model
        if not model and scan.responses:
            model = scan.responses[-1].model
        if snapshot.sent:  # behind a router, its subagents may spend the plan whatever its own model is
            model = DEFAULT_FAMILY
        by_terms = purse_by_terms(self._prices[model], model, scan.credential)
        return by_terms or self._as_reported(snapshot, snapshot.purse, scan.credential)

    def _runs_of_session(
        self, session: str, responses: list[Response]
    ) -> Iterator[tuple[Purse, list[Response]]]:
        snapshot = self._snapshot(session)
        # A subagent's transcript has no route row, so the main conversation's holds for it.
        credential = responses[0].credential or self._library.main_scan(session, responses[0].at).credential
        for reported, stretch in _by_stay(responses, self._stays(snapshot)):
            for (model, fast, own_credential), run in groupby(stretch, _terms):
                credential = own_credential or credential
                purse = purse_by_terms(self._prices[model], model, credential, fast)
                if reported == NOBODY:
                    purse = NOBODY
                yield purse or self._as_reported(snapshot, reported, credential), list(run)

    def _as_reported(self, snapshot: Snapshot, reported: Purse | None, credential: str) -> Purse:
        if reported is None or (reported == BILLED and credential == "login"):
            return account_named(self.accounts, snapshot.account).id
        return reported

    def _stays(self, snapshot: Snapshot) -> list[Stay]:
        if self.reported_elsewhere(snapshot.session):
            return with_stay(snapshot.stays, snapshot.at, NOBODY)
        return snapshot.stays

    def _move_extra_usage(self, by_purse: dict[Purse, list[Response]], account_id: str) -> None:
        spent = by_purse[account_id]
        logged = readings.logged_from_first_full(account_home(self._home, account_id), spent[0].at)
        for start, end in full_periods(logged):
            extra = between(spent, start, end)
            if extra:
                spent = between(spent, 0, start) + between(spent, end, inf)
                by_purse[BILLED] = sorted(by_purse[BILLED] + extra, key=when)
        by_purse[account_id] = spent

    def _snapshot(self, session: str) -> Snapshot:
        if session not in self._snapshots:
            self._snapshots[session] = sessions.load_snapshot(self._home, session) or Snapshot(session, at=0)
        return self._snapshots[session]


def _by_stay(responses: list[Response], stays: list[Stay]) -> Iterator[tuple[Purse | None, list[Response]]]:
    """The first stay also covers what came before it."""
    if not stays:
        yield None, responses
        return
    start = 0.0
    for stay, following in pairwise([*stays, Stay(inf, NOBODY)]):
        yield stay.purse, between(responses, start, following.since)
        start = following.since
