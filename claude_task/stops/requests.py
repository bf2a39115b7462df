"""A session's requests at a reserve or a budget. All its agents share one stop, and one answer."""

from claude_task.client.protocol.relay import Relayed
from claude_task.model.step import Step, next_step
from claude_task.model.stop import LONGEST_WAIT, Stop, ends_at, in_turn, share_a_line
from claude_task.stops.register import Register
from claude_task.store.home import Home
from claude_task.store.sessions import is_attended, load_watch
from claude_task.tasks.opening import open_books


def take_answer(home: Home, request: Relayed, shown: Stop, now: float) -> None:
    with open_books(home, request.session, now) as books:
        if request.choice == "go_on":
            Register(books).grant(shown)
        elif request.choice == "wait":
            Register(books).answer(shown, "wait")
        elif request.choice == "stop":
            Register(books).answer(shown, "stop")
        else:
            Register(books).answer(shown, "later")


def hold(home: Home, request: Relayed, found: Stop | None, now: float) -> Step | None:
    """None lets the request go. `found` is the line that the checkpoint has just seen it reach."""
    with open_books(home, request.session, now, must_save=False) as books:  # it holds on a full disk too
        register = Register(books)
        stop = register.find("request", request.session)
        if found and stop and _has_same_lines(found, stop):
            stop = stop._replace(causes=found.causes)
        elif found:
            stop = found
        elif not (stop and _still_needs_a_yes(stop, now)):
            register.forget(*register.in_session(request.session, "request"))
            return None

        if stop.answer == "later" and not request.agent:  # Esc ended the turn that asked; this is another
            stop = stop._replace(answer="")
        attended = is_attended(home, request.session)
        can_ask = attended and load_watch(home, request.session).shows_dialogs and not request.was_unasked
        step = next_step(stop, now, can_ask, longest_wait=LONGEST_WAIT if attended else 0)
        if step.action == "end":
            stop = stop._replace(answer="stop")
        ahead = [other for other in books.board.stops if share_a_line(stop, other) and other.at < stop.at]
        register.record(stop)
    if step.until:
        return step._replace(until=in_turn(step.until, len(ahead)))
    return step


def record_halt(home: Home, stop: Stop, now: float) -> None:
    """With no plugin nothing waits, but `--approve` needs to know what was shown."""
    with open_books(home, stop.session, now) as books:
        Register(books).answer(stop, "stop")


def ask_afresh(home: Home, session: str, now: float) -> None:
    """The user is back, so what they last answered no longer stands."""
    with open_books(home, session, now) as books:
        register = Register(books)
        for stop in register.in_session(session, "request"):
            register.answer(stop, "")
        books.workspace.rings_bell = True


def _has_same_lines(found: Stop, recorded: Stop) -> bool:
    return all(share_a_line(found._replace(causes=[cause]), recorded) for cause in found.causes)


def _still_needs_a_yes(stop: Stop, now: float) -> bool:
    """A budget's period has ended under work that was paused, and nobody has agreed to spend the next."""
    return stop.is_about_money and stop.answer != "wait" and now >= ends_at(stop)
