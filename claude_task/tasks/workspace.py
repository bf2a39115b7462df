"""Our stored state: it locks, loads and saves."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import msgspec

from claude_task.model.forecast.calibration import REMEMBERED_TASKS
from claude_task.model.limits.meter import Meter
from claude_task.model.task.board import Board
from claude_task.model.task.outcome import Outcome
from claude_task.store import history, records
from claude_task.store.home import Home
from claude_task.store.records import Seeds
from claude_task.store.summary import load_summary, save_summary


class Workspace:
    """Change its attributes freely. `save` writes those that differ from what was loaded."""

    def __init__(self, home: Home, lock_error: OSError | None = None) -> None:
        self.home = home
        self.board = records.load(home, Board) or Board()
        self.history = history.load_history(home, REMEMBERED_TASKS)
        self.meter = records.load(home, Meter) or Meter()
        self.seeds = records.load(home, Seeds)
        self.summary = load_summary(home)
        self.recorded: dict[str, Outcome] = {}  # new or changed lines of history, by id
        self.save_error = lock_error

        self._stored_board = msgspec.to_builtins(self.board)
        self._stored_meter = self.meter
        self._stored_seeds = self.seeds
        self._stored_summary = self.summary

    def record(self, outcome: Outcome) -> None:
        self.recorded[outcome.id] = outcome
        for place, earlier in enumerate(self.history):
            if earlier.id == outcome.id:
                self.history[place] = outcome
                return
        self.history.append(outcome)

    def has_changes(self) -> bool:
        return bool(self.recorded or self._changed_records()) or self.summary != self._stored_summary

    def save(self) -> None:
        """History comes first and the board last: after a kill, a task settles again onto its line."""
        for outcome in self.recorded.values():
            history.record(self.home, outcome)
        if self.summary != self._stored_summary:
            save_summary(self.home, self.summary)
        for record in self._changed_records():
            records.save(self.home, record)

    def _changed_records(self) -> list[Meter | Seeds | Board]:
        changed: list[Meter | Seeds | Board] = []
        if self.meter != self._stored_meter:
            changed.append(self.meter)
        if self.seeds and self.seeds != self._stored_seeds:
            changed.append(self.seeds)
        if msgspec.to_builtins(self.board) != self._stored_board:
            changed.append(self.board)
        return changed


@contextmanager
def locked_workspace(home: Home) -> Iterator[Workspace]:
    """In a folder that cannot be written, the workspace still loads, and has a `save_error`."""
    with ExitStack() as stack:
        lock_error = None
        try:
            stack.enter_context(records.locked(home))
        except OSError as error:
            lock_error = error
        yield Workspace(home, lock_error)
