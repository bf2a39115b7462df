"""Brings one account's meter up to date with its readings, and says where each window stands."""

from bisect import insort
from contextlib import suppress

from msgspec.structs import replace

from claude_task.books.library import Library
from claude_task.books.purses import Purses
from claude_task.model.cost.conversation import cache_seconds
from claude_task.model.cost.responses import Response, when
from claude_task.model.cost.tariff import Tariff
from claude_task.model.limits.accounts import Account
from claude_task.model.limits.basis import Basis
from claude_task.model.limits.limit import FULL, LONGEST_STREAM_SECONDS, WRONG_CLOCK_SECONDS
from claude_task.model.limits.meter import Meter, learn, needs_usage_since
from claude_task.model.limits.readings import FRESH_SECONDS, Reading
from claude_task.model.limits.rules import Rules
from claude_task.model.limits.standing import Standings, window_standing
from claude_task.model.limits.weeks import ended_weeks, find_basis
from claude_task.model.session import Snapshot
from claude_task.store import records
from claude_task.store.accounts import account_home, has_extra_usage
from claude_task.store.home import Home
from claude_task.store.prices import load_prices
from claude_task.store.readings import logged_after
from claude_task.store.weeks import load_weeks

# Readings that are younger than the longest stream are learned afresh each time, since rows may yet arrive.
# Unless the step has so many responses that a few late ones cannot matter, and re-reading it would be slow.
LONG_FIRST_STEP = 1_000
JUST_READ_SECONDS = 60


class Metering:
    """It needs no lock: two processes that race learn the same from the same readings."""

    def __init__(self, home: Home, account: Account, library: Library, purses: Purses, now: float) -> None:
        self.account = account
        self.readings = account.readings_in_force(now)
        self.meter = Meter()
        self.basis = Basis()
        self.this_week: list[Reading] = []
        self._purses = purses
        self._home = home
        self._folder = account_home(home, account.id)
        self._prices = load_prices({})  # the vendor's meter knows nothing of the user's prices
        self._now = now
        self._usage: list[Response] = []
        self._usage_since = 0.0
        if self.readings:
            self._catch_up(library)
            self._read_weeks()
        elif account.readings:  # it has long been silent, and a report still needs its rate
            self.meter = records.load(self._folder, Meter) or Meter()

    def standings(self, rules: Rules, headless: bool, session: str) -> Standings:
        tariff = Tariff(self._prices, self.meter.corrections)
        snapshot = self._purses.snapshot(session)
        is_paid = has_extra_usage(self._home, self.account.id)
        standings = {}
        for name, reading in (self.readings and snapshot.as_it_sees(self.readings, self._now)).items():
            limit = rules.limit_of(reading, self.account.id)
            standing = window_standing(limit, reading, self.meter, self._usage, tariff, self._now, headless)
            standings[name] = replace(standing, has_extra_usage=is_paid)
        return standings

    def _read_weeks(self) -> None:
        kept, logged = load_weeks(self._folder, self._now)
        if logged and logged[-1][-1].resets_at > self._now:
            self.this_week = logged[-1]
        self.basis = find_basis(kept + ended_weeks(logged, self._now), self.this_week)

    def _catch_up(self, library: Library) -> None:
        stored = records.load(self._folder, Meter) or Meter()
        self.meter = stored
        if stored.learned_until > self._now + WRONG_CLOCK_SECONDS:
            self.meter = Meter()
        logged = []
        for reading in logged_after(self._folder, self.meter.learned_until):
            if reading.at <= self._now:
                logged.append(reading)
        unlogged = []  # repeats of the level before them
        for reading in self.readings.values():
            if reading not in logged and self.meter.learned_until < reading.at <= self._now:
                unlogged.append(reading)

        self._usage_since = library.within_reach(self._usage_start(logged + unlogged))
        self._usage = self._purses.split(library.since(self._usage_since)).get(self.account.id, [])

        cutoff = library.listing.complete_until - LONGEST_STREAM_SECONDS
        if logged and not self.meter.gauges and len(self._usage) > LONG_FIRST_STEP:
            cutoff = max(cutoff, logged[0].at)
        recent = []
        for reading in logged:
            if reading.at <= cutoff:
                self._learn(reading)
            else:
                recent.append(reading)
        if self.meter != stored:
            with suppress(OSError):  # it is learned again next time
                records.save(self._folder, self.meter)

        recent = sorted(recent + unlogged, key=when)
        if recent:
            self._add_unwritten_response()
        for reading in recent:
            self._learn(reading)

    def _learn(self, reading: Reading) -> None:
        usage = self._usage
        if needs_usage_since(self.meter, [reading]) < self._usage_since:
            usage = []  # part of the step is out of reach, so it teaches nothing
        self.meter = learn(self.meter, reading, usage, self._prices)

    def _usage_start(self, unlearned: list[Reading]) -> float:
        start = needs_usage_since(self.meter, unlearned or list(self.readings.values()))
        for reading in self.readings.values():
            start = min(start, reading.at)
        return min(start, self._now - FRESH_SECONDS)  # a session may go by a reading of its own

    def _add_unwritten_response(self) -> None:
        """The response behind the newest reading may not be on disk yet. Often it is the one calling us."""
        newest = max(self.readings.values(), key=when)
        if abs(self._now - newest.at) >= JUST_READ_SECONDS or newest.used >= FULL:
            return
        snapshot = self._purses.snapshot(newest.session)
        if self._is_unwritten(snapshot):
            insort(self._usage, _last_response(snapshot), key=when)

    def _is_unwritten(self, snapshot: Snapshot) -> bool:
        if not snapshot.last_output or snapshot.fast or snapshot.purse != self.account.id:
            return False
        responded_at = snapshot.cache_expires_at - cache_seconds(snapshot.cache_lasts_an_hour)
        if snapshot.cache_expires_at and self._now - responded_at > LONGEST_STREAM_SECONDS:
            return False  # the reading came from a subagent
        for response in self._usage:
            if response.session == snapshot.session and response.context == snapshot.context:
                return False
        return True


def _last_response(snapshot: Snapshot) -> Response:
    return Response(
        id="",
        request="",
        at=snapshot.at,
        session=snapshot.session,
        model=snapshot.model,
        input=0,
        write_5m=0,
        write_1h=int(snapshot.context - snapshot.last_read),
        cache_read=int(snapshot.last_read),
        output=int(snapshot.last_output),
        context=int(snapshot.context),
    )
