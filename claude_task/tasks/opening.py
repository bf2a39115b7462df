"""The start and end of every use case: read, lock, catch up with what happened meanwhile, save."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from claude_task.books.books import Books
from claude_task.books.ledger import Ledger
from claude_task.books.workspace import locked_workspace
from claude_task.errors import UserError
from claude_task.model.limits.limit import DAY
from claude_task.store import housekeeping, index
from claude_task.store.home import Home
from claude_task.tasks import pauses, settlement
from claude_task.tasks.summary import summarise


def read_books(home: Home, session: str, now: float, ledger: Ledger | None = None) -> Books:
    """The slow part, which needs no lock. Pass the result to `opened` or `viewed`."""
    books = Books(home, ledger or Ledger(home, now), now)
    books.read_ahead(session)
    return books


@contextmanager
def opened(books: Books, must_save: bool = True) -> Iterator[Books]:
    """Without `must_save`, a folder that cannot be written only sets the workspace's `save_error`."""
    with locked_workspace(books.home) as workspace:
        books.workspace = workspace
        _catch_up(books)
        yield books
        is_time_to_tidy = abs(books.now - books.board.tidied_at) > DAY
        if is_time_to_tidy:
            books.board.tidied_at = books.now
        workspace.summary = summarise(books)
        if not workspace.save_error:
            try:
                housekeeping.sweep(books.home, books.now)
                workspace.save()
            except OSError as error:
                workspace.save_error = error
    if workspace.save_error and must_save:
        raise UserError("error.not_saved", path=books.home.state, problem=workspace.save_error.strerror)
    if is_time_to_tidy and not workspace.save_error:
        _tidy(books)


def open_books(home: Home, session: str, now: float, must_save: bool = True) -> AbstractContextManager[Books]:
    return opened(read_books(home, session, now), must_save)


def viewed(books: Books) -> Books:
    """For use cases that only read. They take the lock only if catching up left something to save."""
    _catch_up(books)
    books.workspace.summary = summarise(books)
    if books.workspace.has_changes():
        with opened(books, must_save=False):
            pass
    return books


def _catch_up(books: Books) -> None:
    pauses.take_in_prompts(books)
    settlement.catch_up(books)
    books.reservations.drop_lapsed()


def _tidy(books: Books) -> None:
    with suppress(OSError):  # there is another try tomorrow
        housekeeping.prune(books.home, books.now)
        transcripts = books.ledger.library.transcripts(0)
        index.keep_only(books.home, [transcript.path for transcript in transcripts])
