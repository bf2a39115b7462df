"""Gathers the evidence of whose purse a session or a response spends from."""

import os
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from math import inf
from operator import attrgetter

from msgspec.structs import replace

from claude_task.books.library import Library
from claude_task.client.environment import is_attended
from claude_task.client.settings.session import SessionSettings
from claude_task.model.cost.names import DEFAULT_FAMILY
from claude_task.model.cost.prices import PriceList
from claude_task.model.cost.responses import Response, between, grouped, when
from claude_task.model.limits.accounts import account_named
from claude_task.model.limits.credits import is_low_priority, is_on_credits, purse_by_terms, was_in_flight
from claude_task.model.limits.cut_offs import IN_FLIGHT_SECONDS
from claude_task.model.limits.limit import DAY, HOUR
from claude_task.model.limits.purse import BILLED, NOBODY, Purse, Stay, full_periods, is_plan, with_stay
from claude_task.model.session import Snapshot
from claude_task.store import readings, sessions
from claude_task.store.accounts import account_home, load_accounts
from claude_task.store.home import Home, other_homes

LOOP_SESSIONS = 200  # passes that were halted leave a transcript too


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

    @cached_property
    def _settings(self) -> SessionSettings:
        return SessionSettings(self._home.claude, os.getcwd())

    def of_session(self, session: str) -> Purse:
        """What its next response will spend from."""
        if session not in self._by_session:
            self._by_session[session] = self._find_for_session(session)
        return self._by_session[session]

    def plan_at(self, session: str, at: float) -> Purse:
        """The account of a session that is known to have been on a plan at that time."""
        snapshot = self.snapshot(session)
        reported = None
        for stay in self._stays(snapshot):
            if reported is None or stay.since < at:
                reported = stay.purse
        return self._as_reported(snapshot, reported, credential="login")

    def is_on_credits(self, session: str) -> bool:
        """Whether its next response will be billed, on a plan that has room."""
        snapshot = self.snapshot(session)
        last = self._library.main_scan(session, self._now - DAY).responses[-1:]
        if snapshot.model_name:  # the status line shows a change of mode at once
            last = [replace(response, fast=False) for response in last]
        elif not last and snapshot.usd:  # it has responded, and keeps no transcript
            return self._settings.setting("fastMode").value is True
        elif not last:
            last = self._last_unattended_turn()
        return snapshot.fast or any(
            is_on_credits(response, self._settings.fixes_the_cache) for response in last
        )

    def _last_unattended_turn(self) -> list[Response]:
        """In this folder. In a loop of short `claude -p` runs, no session lasts to give evidence in time."""
        if is_attended():
            return []
        for session in reversed(self._library.latest_sessions(LOOP_SESSIONS, self._now - HOUR)):
            scan = self._library.main_scan(session, self._now - HOUR)
            is_alike = scan.folder in ("", os.getcwd()) and not sessions.is_attended(self._home, session)
            if scan.responses and is_alike:
                return scan.responses[-1:]
        return []

    def as_shown(self, session: str) -> Purse | None:
        """None until the session has given evidence of its own."""
        if self.snapshot(session).purse or self._library.main_scan(session, self._now - DAY).credential:
            return self.of_session(session)
        return None

    def split(self, responses: list[Response]) -> dict[Purse, list[Response]]:
        """Each purse's responses, in time order."""
        by_purse: dict[Purse, list[Response]] = defaultdict(list)
        for session, own in grouped(responses, attrgetter("session")).items():
            self._split_session(session, own, into=by_purse)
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
            if there and there.at > self.snapshot(session).at:
                return True
        return False

    def _find_for_session(self, session: str) -> Purse:
        snapshot = self.snapshot(session)
        scan = self._library.main_scan(session, self._now - DAY)
        model = snapshot.model
        if not model and scan.responses:
            model = scan.responses[-1].model
        if snapshot.sent:  # behind a router, its subagents may spend the plan whatever its own model is
            model = DEFAULT_FAMILY
        by_terms = purse_by_terms(self._prices[model], model, scan.credential)
        return by_terms or self._as_reported(snapshot, snapshot.purse, scan.credential)

    def _split_session(
        self, session: str, responses: list[Response], into: dict[Purse, list[Response]]
    ) -> None:
        snapshot = self.snapshot(session)
        # A subagent's transcript has no route row, so the main conversation's holds for it.
        credential = responses[0].credential or self._library.main_scan(session, responses[0].at).credential
        for reported, stretch in _by_stay(responses, self._stays(snapshot)):
            by_terms: dict[tuple[str, str, bool], list[Response]] = {}  # each is one of the lists of `into`
            for response in stretch:
                credential = response.credential or credential
                on_credits = response.fast
                if response.cache == "5m":  # few are, and a report has too many to ask of each
                    on_credits = is_on_credits(response, self._settings.fixes_the_cache)
                terms = response.model, credential, on_credits
                spent = by_terms.get(terms)
                if spent is None:
                    spent = by_terms[terms] = into[self._on_terms(snapshot, reported, *terms)]
                spent.append(response)

    def _on_terms(
        self, snapshot: Snapshot, reported: Purse | None, model: str, credential: str, on_credits: bool
    ) -> Purse:
        if reported == NOBODY:
            return NOBODY
        by_terms = purse_by_terms(self._prices[model], model, credential, on_credits)
        return by_terms or self._as_reported(snapshot, reported, credential)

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
            if extra and self._was_paid(extra, start):
                spent = between(spent, 0, start) + between(spent, end, inf)
                by_purse[BILLED] = sorted(by_purse[BILLED] + extra, key=when)
        by_purse[account_id] = spent

    def _was_paid(self, extra: list[Response], full_at: float) -> bool:
        if is_low_priority(extra, self._settings.fixes_the_cache):
            return False
        return not was_in_flight(extra, full_at, self._library.rejections(full_at - IN_FLIGHT_SECONDS))

    def snapshot(self, session: str) -> Snapshot:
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
