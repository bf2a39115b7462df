"""Gathers the evidence of whose purse a session or a response spends from."""

import os
from collections import defaultdict
from functools import cache, cached_property
from math import inf
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from claude_task.books.library import Library
from claude_task.books.stays import accounts_in_use, by_stay
from claude_task.client.environment import is_attended
from claude_task.model.cost.names import DEFAULT_FAMILY
from claude_task.model.cost.prices import PriceList
from claude_task.model.cost.responses import Response, between, grouped, when
from claude_task.model.limits.accounts import FIRST, account_named
from claude_task.model.limits.credits import (
    is_low_priority,
    is_on_credits,
    purse_by_terms,
    was_in_flight,
)
from claude_task.model.limits.cut_offs import IN_FLIGHT_SECONDS
from claude_task.model.limits.limit import DAY, HOUR
from claude_task.model.limits.purse import BILLED, NOBODY, Purse, Stay, full_periods, is_plan, with_stay
from claude_task.model.session import Snapshot
from claude_task.store import readings, sessions
from claude_task.store.accounts import account_home, load_accounts
from claude_task.store.home import Home, other_homes
lazy from claude_task.client.settings.session import SessionSettings

LOOP_SESSIONS = 200  # passes that were halted leave a transcript too


class Payer(NamedTuple):
    purse: Purse
    is_extra_usage: bool = False  # billed, on top of that account's plan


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

    def plans_around(self, session: str, at: float) -> list[Purse]:
        """The accounts that a session on a plan may have been on at that time, the likeliest first.

        A stay is dated from the session's last response before it, so a rejection may be of the stay before.
        """
        snapshot = self.snapshot(session)
        stays = self._stays(snapshot)
        if not stays:
            return [account.id for account in self.accounts] or [FIRST]
        begun = [stay for stay in stays if stay.since < at] or stays[:1]
        return [self._as_reported(snapshot, stay.purse, credential="login") for stay in begun[::-1][:2]]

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
        for payer, spent in self.by_payer(responses).items():
            by_purse[BILLED if payer.is_extra_usage else payer.purse] += spent
        if BILLED in by_purse:
            by_purse[BILLED].sort(key=when)
        return by_purse

    def by_payer(self, responses: list[Response]) -> dict[Payer, list[Response]]:
        """The same, with each account's extra usage apart."""
        by_payer: dict[Payer, list[Response]] = defaultdict(list)
        in_use = cache(
            lambda: accounts_in_use(self._home, self._library, self.accounts, responses[0].at - DAY)
        )
        for session, own in grouped(responses, attrgetter("session")).items():
            stays = self._stays(self.snapshot(session)) or in_use()
            self._split_session(session, own, stays, into=by_payer)
        if len(by_payer) == 1:  # the usual case, which needs no sorting
            by_payer[next(iter(by_payer))] = responses
        else:
            for spent in by_payer.values():
                spent.sort(key=when)
        for payer in list(by_payer):
            if is_plan(payer.purse) and not payer.is_extra_usage:
                self._move_extra_usage(by_payer, payer.purse)
        return by_payer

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
        self, session: str, responses: list[Response], stays: list[Stay], into: dict[Payer, list[Response]]
    ) -> None:
        snapshot = self.snapshot(session)
        # A subagent's transcript has no route row, so the main conversation's holds for it.
        credential = responses[0].credential or self._library.main_scan(session, responses[0].at).credential
        for reported, stretch in by_stay(responses, stays):
            by_terms: dict[tuple[str, str, bool], list[Response]] = {}  # each is one of the lists of `into`
            for response in stretch:
                credential = response.credential or credential
                on_credits = response.fast
                if response.cache == "5m":  # few are, and a report has too many to ask of each
                    on_credits = is_on_credits(response, self._settings.fixes_the_cache)
                terms = response.model, credential, on_credits
                spent = by_terms.get(terms)
                if spent is None:
                    spent = by_terms[terms] = into[self._payer(snapshot, reported, *terms)]
                spent.append(response)

    def _payer(
        self, snapshot: Snapshot, reported: Purse | None, model: str, credential: str, on_credits: bool
    ) -> Payer:
        if reported == NOBODY:
            return Payer(NOBODY)
        purse = purse_by_terms(self._prices[model], model, credential)
        if purse is None:
            purse = self._as_reported(snapshot, reported, credential)
        return Payer(purse, is_extra_usage=on_credits and is_plan(purse))

    def _as_reported(self, snapshot: Snapshot, reported: Purse | None, credential: str) -> Purse:
        if reported is None or (reported == BILLED and credential == "login"):
            return account_named(self.accounts, snapshot.account).id
        return reported

    def _stays(self, snapshot: Snapshot) -> list[Stay]:
        if self.reported_elsewhere(snapshot.session):
            return with_stay(snapshot.stays, snapshot.at, NOBODY)
        return snapshot.stays

    def _move_extra_usage(self, by_payer: dict[Payer, list[Response]], account_id: str) -> None:
        on_plan, paid = Payer(account_id), Payer(account_id, is_extra_usage=True)
        spent = by_payer[on_plan]
        logged = readings.logged_from_first_full(account_home(self._home, account_id), spent[0].at)
        for start, end in full_periods(logged):
            extra = between(spent, start, end)
            if extra and self._was_paid(extra, start):
                spent = between(spent, 0, start) + between(spent, end, inf)
                by_payer[paid] = sorted(by_payer[paid] + extra, key=when)
        by_payer[on_plan] = spent

    def _was_paid(self, extra: list[Response], full_at: float) -> bool:
        if is_low_priority(extra, self._settings.fixes_the_cache):
            return False
        return not was_in_flight(extra, full_at, self._library.rejections(full_at - IN_FLIGHT_SECONDS))

    def snapshot(self, session: str) -> Snapshot:
        if session not in self._snapshots:
            self._snapshots[session] = sessions.load_snapshot(self._home, session) or Snapshot(session, at=0)
        return self._snapshots[session]
