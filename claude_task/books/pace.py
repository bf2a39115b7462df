"""The pace of a session's week, and the notice of it that the user gets once a day."""

from claude_task.books.books import Books
from claude_task.model.limits.calendar import period_around
from claude_task.model.limits.limit import WEEK
from claude_task.model.limits.pace import Pace, find_pace
from claude_task.model.limits.readings import Level
from claude_task.model.limits.weeks import used_since


def pace_of(books: Books, session: str) -> Pace | None:
    standing = books.standings(session).get(WEEK.name)
    if standing is None:
        return None
    metering = books.metering(session)
    midnight = period_around("day", books.now).start
    today = used_since(midnight, metering.this_week, standing.used)
    level = Level(standing.used, standing.resets_at)
    return find_pace(level, metering.basis, today, books.now, standing.limit.stops_at)


def take_daily_notice(books: Books, session: str) -> Pace | None:
    """A pace that is worth a notice, unless its account has had one today. It then counts as told."""
    purse = books.purses.of_session(session)
    day = period_around("day", books.now)
    if day.start <= books.board.pace_told_at.get(purse, 0) < day.end:
        return None
    pace = pace_of(books, session)
    if pace is None or not (pace.end.runs_out_at or pace.expiring):
        return None
    books.board.pace_told_at[purse] = books.now
    return pace
