"""Everything that a use case reads, loaded once, and what it has changed."""

from collections.abc import Callable
from functools import cached_property, partial

import msgspec

from claude_task.model.config import Config
from claude_task.model.cost.responses import Response, between
from claude_task.model.cost.tariff import Tariff
from claude_task.model.forecast.calibration import REMEMBERED_TASKS, Occasion, calibrate
from claude_task.model.forecast.forecaster import Conversation, Forecaster
from claude_task.model.forecast.habits import Habits
from claude_task.model.forecast.lessons import lesson_from
from claude_task.model.limits.meter import Meter
from claude_task.model.live import Banner, Summary
from claude_task.model.task.records import Board, Outcome, Task
from claude_task.store import live, records
from claude_task.store.home import Home
from claude_task.store.prices import load_prices
from claude_task.store.records import Seeds
from claude_task.tasks import metering
from claude_task.tasks.library import Library

SEED_SESSIONS, SEED_DAYS, SEED_TURNS = 10, 30, 5


class Workspace:
    """Get one from `opening.py`, which locks and saves."""

    def __init__(self, home: Home, config: Config, now: float, library: Library) -> None:
        self.home, self.config, self.now = home, config, now
        self.library = library
        self.prices = load_prices(config.prices)
        self.limits = live.load_limits(home) or live.limits_from_log(home, now)
        self.board = records.load(home, Board) or Board()
        self.history = records.load_history(home, REMEMBERED_TASKS)
        self.save_error: OSError | None = None
        self._stored_board = msgspec.to_builtins(self.board)
        self._stored_meter = records.load(home, Meter) or Meter()
        self._stored_seeds = records.load(home, Seeds)
        self._stored_summary = live.load_summary(home)
        self._recorded: dict[str, Outcome] = {}
        self._sessions: dict[str, tuple[float, list[Response]]] = {}

    @cached_property
    def metered(self) -> metering.Metered:
        return metering.measure(
            self.home, self._stored_meter, self.limits, self.library, self.prices, self.now
        )

    @cached_property
    def tariff(self) -> Tariff:
        return Tariff(self.prices, self.metered.current.corrections)

    @property
    def rates(self) -> dict[str, float]:
        return {name: standing.rate for name, standing in self.metered.standings.items() if standing.rate}

    @cached_property
    def seeds(self) -> Seeds:
        """Turn and agent sizes from the latest sessions before claude-task first ran."""
        if self._stored_seeds:
            return self._stored_seeds
        since = self.now - SEED_DAYS * 86400
        sessions = [
            self.session(session, since) for session in self.library.latest_sessions(SEED_SESSIONS, since)
        ]
        return Seeds([lesson_from(work, self.prices) for work in sessions if len(work) >= SEED_TURNS])

    def habits(self, occasion: Occasion) -> Habits:
        return calibrate(self.seeds.lessons, self.history, self.config.alpha, occasion)

    def forecaster(self, session: str, conversation: Conversation) -> Forecaster:
        return Forecaster(
            self.habits(Occasion(session, conversation.effort, conversation.context)), self.tariff
        )

    def session(self, session: str, since: float) -> list[Response]:
        """At least the session's responses after `since`, and usually some before."""
        if session not in self._sessions or since < self._sessions[session][0]:
            self._sessions[session] = since, self.library.session(session, since)
        return self._sessions[session][1]

    def work(self, task: Task, until: float | None = None) -> list[Response]:
        """A task's responses. An agent that was already running belongs to the work before it."""
        responses = self.session(task.session, task.started_at)
        earlier = {r.agent for r in between(responses, 0, task.started_at)} - {"", "inline"}
        return [r for r in between(responses, task.started_at, until or self.now) if r.agent not in earlier]

    def record(self, outcome: Outcome) -> None:
        place = next((n for n, old in enumerate(self.history) if old.id == outcome.id), len(self.history))
        self.history[place : place + 1] = [outcome]
        self._recorded[outcome.id] = outcome

    def writes(self) -> list[Callable[[], None]]:
        """What has to be saved. History comes first: after a kill, a task settles again onto its line."""
        home, summary = self.home, self._summary()
        writes = [partial(records.record, home, outcome) for outcome in self._recorded.values()]
        if self.metered.lasting != self._stored_meter:
            writes.append(partial(records.save, home, self.metered.lasting))
        if not self._stored_seeds:
            writes.append(partial(records.save, home, self.seeds))
        if summary != self._stored_summary:
            writes.append(partial(live.save_summary, home, summary))
        if msgspec.to_builtins(self.board) != self._stored_board:
            writes.append(partial(records.save, home, self.board))
        return list(writes)

    def _summary(self) -> Summary:
        summary = self._stored_summary
        if self._recorded or not summary.turn_output:
            habits = self.habits(Occasion())
            summary = summary._replace(turn_new=habits.new_tokens, turn_output=habits.output_tokens)
        return summary._replace(
            rates=self.rates,
            corrections=self.tariff.corrections,
            language=self.config.language,
            prices=self.config.prices,
            banners={session: _banner(task) for session, task in self.board.tasks.items()},
        )


def _banner(task: Task) -> Banner:
    return Banner(
        description=task.request.description,
        minutes=task.request.minutes or 0,
        points=task.quote.points,
        readings={name: [reading.used, reading.resets_at] for name, reading in task.readings.items()},
        idle_since=task.pause.at if task.pause and task.pause.reason in ("stop", "interrupt") else None,
    )
