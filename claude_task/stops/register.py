"""The board's stops and grants. They change here alone."""

from claude_task.books.books import Books
from claude_task.model.limits.limit import DAY
from claude_task.model.stop import (
    NEVER,
    Answer,
    Grant,
    Kind,
    Stop,
    covers,
    ends_at,
    grants_for,
    off_until,
    share_a_line,
)

MOST_STOPS = 200


class Register:
    """Use it with the books open."""

    def __init__(self, books: Books) -> None:
        self._books = books
        self._board = books.board
        self._drop_lapsed()

    def find(self, kind: Kind, subject: str) -> Stop | None:
        for stop in self._board.stops:
            if (stop.kind, stop.subject) == (kind, subject):
                return stop
        return None

    def in_session(self, session: str, kind: Kind) -> list[Stop]:
        return [stop for stop in self._board.stops if (stop.session, stop.kind) == (session, kind)]

    def held_workflows(self, session: str) -> list[Stop]:
        stops = self.in_session(session, "workflow")
        return [stop for stop in stops if stop.answer != "stop" and self._books.now < ends_at(stop)]

    def record(self, stop: Stop) -> Stop:
        """It replaces the last one of its work. Each denied launch is work of its own."""
        if stop.kind != "launch":
            self.forget(stop)
        self._board.stops = [*self._board.stops, stop][-MOST_STOPS:]
        return stop

    def forget(self, *stops: Stop) -> None:
        keys = [_key(stop) for stop in stops]
        self._board.stops = [stop for stop in self._board.stops if _key(stop) not in keys]

    def answer(self, stop: Stop, answer: Answer) -> Stop:
        return self.record(stop._replace(answer=answer, answered_at=self._books.now))

    def put_off(self, task_id: str) -> None:
        """No question is due about it. What the user was shown stays as it was, for a later yes."""
        if stop := self.find("task", task_id):
            self.answer(stop, "later")

    def grant(self, stop: Stop) -> None:
        """The user's yes, to the stop as they were shown it."""
        account = self._books.purses.of_session(stop.session)
        self._board.grants += grants_for(stop, account, self._books.now)
        self.forget(stop, *(other for other in self._board.stops if share_a_line(stop, other)))
        self._books.workspace.rings_bell = True

    def switch_off(self, folder: str, until: float) -> None:
        kept = [grant for grant in self._board.grants if (grant.scope, grant.subject) != ("off", folder)]
        self._board.grants = [*kept, Grant("off", folder, until)]
        self._books.workspace.rings_bell = True

    def switch_on(self, folder: str) -> None:
        self._board.grants = [
            grant for grant in self._board.grants if not off_until([grant], folder, self._books.now)
        ]

    def lets_through(self, stop: Stop) -> bool:
        """A yes to a launch is used up by one."""
        for grant in self._board.grants:
            if covers(grant, stop, self._books.now):
                if grant.scope == "launch":
                    self._board.grants.remove(grant)
                return True
        return False

    def revoke(self, subject: str) -> None:
        self._board.grants = [grant for grant in self._board.grants if grant.subject != subject]

    def _drop_lapsed(self) -> None:
        """A client that quits or is killed does not say that its work is over."""
        board = self._board
        now = self._books.now
        tasks = {task.id for task in board.tasks.values()}
        tasks |= {record.task.id for record in board.parked} | {record.task.id for record in board.settled}
        board.stops = [stop for stop in board.stops if _is_current(stop, tasks, now)]
        board.grants = [
            grant
            for grant in board.grants
            if now < grant.ends_at and (grant.scope != "task" or grant.subject in tasks)
        ]


def _key(stop: Stop) -> tuple[str, ...]:
    if stop.kind == "launch":
        return stop.kind, stop.subject, stop.session
    return stop.kind, stop.subject


def _is_current(stop: Stop, tasks: set[str], now: float) -> bool:
    if stop.kind == "task":
        return stop.subject in tasks
    if stop.kind == "launch" or ends_at(stop) == NEVER:
        return abs(now - stop.at) < DAY
    return now < ends_at(stop) + DAY
