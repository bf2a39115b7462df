"""Our stored state that changes only under the lock: it locks, loads and saves."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property

import msgspec

from claude_task.model.forecast.calibration import REMEMBERED_TASKS
from claude_task.model.task.board import Board
from claude_task.model.task.outcome import Outcome
from claude_task.model.task.task import Task
from claude_task.store import history, records
from claude_task.store.home import Home
from claude_task.store.prompts import PromptMark, load_prompts, remove_prompt
from claude_task.store.summary import load_summary, ring_bell, save_summary


class Workspace:
    """Change its attributes freely. `save` writes those that differ from what was loaded."""

    def __init__(self, home: Home, lock_error: OSError | None = None) -> None:
        self.home = home
        self.board = records.load(home, Board) or Board()
        self.summary = load_summary(home)
        self.recorded: dict[str, Outcome] = {}  # new or changed lines of history, by id
        self.save_error = lock_error
        self.rings_bell = False  # so that whatever waits asks again

        self._withdrawn: list[Task] = []
        self._taken_prompts: list[PromptMark] = []
        self._stored_board = msgspec.to_builtins(self.board)
        self._stored_summary = self.summary

    @cached_property
    def history(self) -> list[Outcome]:
        return history.load_history(self.home, REMEMBERED_TASKS)

    def record(self, outcome: Outcome) -> None:
        self.recorded[outcome.id] = outcome
        for place, earlier in enumerate(self.history):
            if earlier.id == outcome.id:
                self.history[place] = outcome
                return
        self.history.append(outcome)

    def withdraw(self, task: Task) -> None:
        """Take its line out of history, if it has one."""
        self.recorded.pop(task.id, None)
        self._withdrawn.append(task)

    def take_prompts(self) -> list[PromptMark]:
        """Their marks are removed once the board is saved."""
        self._taken_prompts = load_prompts(self.home)
        return self._taken_prompts

    def has_changes(self) -> bool:
        return bool(self.recorded) or self.summary != self._stored_summary or self._board_has_changed()

    def save(self) -> None:
        """History comes first and the board last: after a kill, a task settles again onto its line."""
        for outcome in self.recorded.values():
            history.record(self.home, outcome)
        for task in self._withdrawn:
            history.withdraw(self.home, task)
        if self.summary != self._stored_summary:
            save_summary(self.home, self.summary)
        if self._board_has_changed():
            records.save(self.home, self.board)
        if self.rings_bell:
            ring_bell(self.home)
        for mark in self._taken_prompts:
            remove_prompt(self.home, mark)

    def _board_has_changed(self) -> bool:
        return bool(msgspec.to_builtins(self.board) != self._stored_board)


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
