"""The user's yes to a halt. It comes only from the plugin's question, or from `--approve`."""

from claude_task.books.books import Books
from claude_task.model.limits.limit import Limit
from claude_task.model.limits.readings import Reading
from claude_task.model.limits.rules import Halt, has_reached, purse_behind
from claude_task.store.home import Home
from claude_task.store.sessions import load_watch
from claude_task.tasks.opening import opened, read_books


def halts_shown(books: Books, session: str) -> list[Halt]:
    """Those that the user last saw in the session, and that still hold."""
    watch = load_watch(books.home, session)
    halts = []
    for name, level in watch.halts.items():
        reading = Reading(name, level.used, level.resets_at, watch.at)
        limit = books.rules.limit_of(reading, books.purses.of_session(session))
        if has_reached(limit, reading, books.now):
            halts.append(Halt(limit, reading, books.rules.lift_for(reading).up_to))
    return halts


def lift(books: Books, session: str) -> list[Limit]:
    """Returns each limit that was lifted, as it now stands."""
    account = books.purses.of_session(session)
    lifted = []
    for halt in halts_shown(books, session):
        purse = purse_behind(halt.limit, account)
        new = {halt.limit.name: books.rules.lift_for(halt.reading)}
        books.board.lifts[purse] = books.board.lifts.get(purse, {}) | new
        lifted.append(books.rules.limit_of(halt.reading, account))
    return lifted


def take_yes(home: Home, session: str, now: float) -> None:
    books = read_books(home, session, now)
    with opened(books):
        lift(books, session)
