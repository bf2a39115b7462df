"""Whether to compact a conversation now, between two tasks."""

from claude_task.books.books import Books
from claude_task.books.conversations import find_conversation
from claude_task.client.caller import Caller
from claude_task.model.cost.compacting import Compaction, threshold
from claude_task.model.cost.conversation import TurnPricer
from claude_task.model.cost.cost import Cost
from claude_task.model.cost.responses import main_turns
from claude_task.model.limits.limit import DAY, HOUR
from claude_task.model.limits.purse import BILLED, NOBODY
from claude_task.store.compactions import load_compactions, log_compaction
from claude_task.store.home import Home
from claude_task.tasks.opening import read_books, viewed

NEAR_A_LIMIT = 10  # hundredths; what is left then is better spent on work
SESSIONS_COMPARED = 20
LOOK_BACK_SECONDS = 8 * DAY
RECENT_COMPACTIONS = 50


def take_compaction(home: Home, caller: Caller, turn_ended_at: float, now: float) -> Compaction | None:
    """It then counts as asked for, so one that fails is not tried again before the next turn."""
    session = caller.session
    for earlier in load_compactions(home, RECENT_COMPACTIONS):
        if earlier.session == session and earlier.at >= turn_ended_at:
            return None
    books = viewed(read_books(home, session, now))
    purse = books.purses.of_session(session)
    conversation = find_conversation(books, caller)
    is_just_done = books.ledger.library.main_scan(session, now - DAY).just_compacted
    if purse == NOBODY or conversation.cold or is_just_done or _has_work_in_hand(books, session):
        return None

    pricer = TurnPricer(conversation, books.prices[conversation.model], books.tariff(session).corrections)
    if _is_near_a_limit(books, session, pricer.compaction(conversation.context)):
        return None
    in_dollars = purse == BILLED or conversation.fast
    if conversation.context < threshold(
        pricer, in_dollars, _length_of(books, session), _lengths(books, session)
    ):
        return None
    compaction = Compaction(now, session, conversation.context)
    log_compaction(home, compaction)
    return compaction


def _has_work_in_hand(books: Books, session: str) -> bool:
    board = books.board
    is_parked = any(parked.task.session == session for parked in board.parked)
    is_held = any(stop.session == session and stop.kind == "workflow" for stop in board.stops)
    return (
        session in books.reservations.sessions() or bool(board.provisional(session)) or is_parked or is_held
    )


def _is_near_a_limit(books: Books, session: str, cost: Cost) -> bool:
    for standing in books.standings(session).values():
        left = standing.limit.stops_at - standing.used
        if left <= max(NEAR_A_LIMIT * standing.limit.hundredth, 2 * standing.amount(cost)):
            return True
    return False


def _lengths(books: Books, own: str) -> list[int]:
    """Of the latest sessions that seem to be over, and that someone attended."""
    library = books.ledger.library
    since = books.now - LOOK_BACK_SECONDS
    lengths = []
    for session in library.latest_sessions(SESSIONS_COMPARED + 1, since):
        last = library.main_scan(session, since).responses[-1:]
        if session != own and last and not last[0].headless and books.now - last[0].at > HOUR:
            lengths.append(_length_of(books, session))
    return lengths


def _length_of(books: Books, session: str) -> int:
    return main_turns(books.ledger.library.main_scan(session, books.now - LOOK_BACK_SECONDS).since(0))
