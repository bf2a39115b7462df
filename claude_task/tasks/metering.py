"""Brings the meter model up to date with the readings, and says where each window stands."""

from bisect import insort

from claude_task.model.config import Config
from claude_task.model.cost.conversation import cache_seconds
from claude_task.model.cost.prices import PriceList
from claude_task.model.cost.responses import Response, when
from claude_task.model.cost.tariff import Tariff
from claude_task.model.limits.meter import Meter, learn, needs_usage_since
from claude_task.model.limits.readings import Reading, Readings
from claude_task.model.limits.standing import Standings, window_standing
from claude_task.model.session import Snapshot
from claude_task.store.home import Home
from claude_task.store.readings import logged_after
from claude_task.store.sessions import load_snapshot
from claude_task.tasks.ledger import Ledger

# A response's rows reach the disk when its stream ends, so younger readings are learned afresh each time.
LONGEST_STREAM_SECONDS = 900
# Unless the step has so many responses that a few late ones cannot matter, and re-reading it would be slow.
LONG_FIRST_STEP = 1_000
JUST_READ_SECONDS = 60


class Metering:
    def __init__(
        self, home: Home, stored: Meter, latest: Readings, ledger: Ledger, prices: PriceList, now: float
    ) -> None:
        self.lasting = stored  # from the readings whose responses are all on disk
        self.current = stored
        self._home = home
        self._latest = latest
        self._prices = prices
        self._now = now
        self._usage: list[Response] = []
        self._catch_up(ledger)

    def standings(self, config: Config, tariff: Tariff) -> Standings:
        standings = {}
        for name, reading in self._latest.items():
            limit = config.applied_to(reading.limit)
            standings[name] = window_standing(limit, reading, self.current, self._usage, tariff, self._now)
        return standings

    def _catch_up(self, ledger: Ledger) -> None:
        logged = []
        for reading in logged_after(self._home, self.lasting.learned_until):
            if reading.at <= self._now:
                logged.append(reading)
        unlogged = []  # repeats of the level before them
        for reading in self._latest.values():
            if reading not in logged and reading.at > self.lasting.learned_until:
                unlogged.append(reading)
        if not logged and not self._latest:
            return
        self._usage = ledger.library.since(self._usage_start(logged + unlogged))

        cutoff = self._now - LONGEST_STREAM_SECONDS
        if logged and not self.lasting.gauges and len(self._usage) > LONG_FIRST_STEP:
            cutoff = max(cutoff, logged[0].at)
        recent = []
        for reading in logged:
            if reading.at <= cutoff:
                self.lasting = learn(self.lasting, reading, self._usage, self._prices)
            else:
                recent.append(reading)

        recent = sorted(recent + unlogged, key=when)
        if recent:
            self._add_unwritten_response()
        self.current = self.lasting
        for reading in recent:
            self.current = learn(self.current, reading, self._usage, self._prices)

    def _usage_start(self, unlearned: list[Reading]) -> float:
        start = needs_usage_since(self.lasting, unlearned or list(self._latest.values()))
        for reading in self._latest.values():
            start = min(start, reading.at)
        return start

    def _add_unwritten_response(self) -> None:
        """The response behind the newest reading may not be on disk yet. Often it is the one calling us."""
        newest = max(self._latest.values(), key=when, default=None)
        if newest is None or self._now - newest.at >= JUST_READ_SECONDS:
            return
        snapshot = load_snapshot(self._home, newest.session)
        if snapshot and self._is_unwritten(snapshot):
            insort(self._usage, _last_response(snapshot), key=when)

    def _is_unwritten(self, snapshot: Snapshot) -> bool:
        if not snapshot.last_output:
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
        fast=snapshot.fast,
    )
