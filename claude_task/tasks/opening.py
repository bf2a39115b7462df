"""The start and end of every use case: lock, catch up with what happened meanwhile, save."""

from collections.abc import Iterator
from contextlib import contextmanager

from claude_task.errors import UserError
from claude_task.model.config import Config
from claude_task.model.limits.limit import DAY
from claude_task.store import housekeeping, index
from claude_task.store.config import load_config
from claude_task.store.home import Home
from claude_task.tasks import settling
from claude_task.tasks.books import Books
from claude_task.tasks.ledger import Ledger
from claude_task.tasks.summarising import summarise
from claude_task.tasks.workspace import Workspace, locked_workspace


@contextmanager
def opened(home: Home, now: float, must_save: bool = True, ledger: Ledger | None = None) -> Iterator[Books]:
    """Without `must_save`, a folder that cannot be written only sets the workspace's `save_error`."""
    config = load_config(home)
    with locked_workspace(home) as workspace:
        books = _caught_up(workspace, config, ledger or Ledger(home, now), now)
        yield books
        if not workspace.save_error:
            _save(books)
    if workspace.save_error and must_save:
        raise UserError("error.not_saved", path=home.state, problem=workspace.save_error.strerror)


def viewed(home: Home, now: float, ledger: Ledger | None = None) -> Books:
    """For use cases that only read. They take the lock only if catching up left something to save."""
    books = _caught_up(Workspace(home), load_config(home), ledger or Ledger(home, now), now)
    _keep_what_was_learned(books)
    if not books.workspace.has_changes():
        return books
    with opened(home, now, must_save=False, ledger=books.ledger) as books:
        return books


def _caught_up(workspace: Workspace, config: Config, ledger: Ledger, now: float) -> Books:
    books = Books(workspace, config, ledger, now)
    settling.catch_up(books)
    books.reservations.drop_lapsed()
    return books


def _keep_what_was_learned(books: Books) -> None:
    books.workspace.meter = books.metering.lasting
    books.workspace.seeds = books.seeds
    books.workspace.summary = summarise(books)


def _save(books: Books) -> None:
    _keep_what_was_learned(books)
    is_time_to_tidy = abs(books.now - books.board.tidied_at) > DAY
    if is_time_to_tidy:
        books.board.tidied_at = books.now
    try:
        housekeeping.sweep(books.home, books.now)
        books.workspace.save()
        if is_time_to_tidy:
            housekeeping.prune(books.home, books.now)
            transcripts = books.ledger.library.transcripts(0)
            index.keep_only(books.home, [transcript.path for transcript in transcripts])
    except OSError as error:
        books.workspace.save_error = error
