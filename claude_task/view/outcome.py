"""A settled task, as `--done` shows it."""

from claude_task.model.limits.limit import WINDOWS, shortest
from claude_task.model.task.outcome import Actual, Outcome
from claude_task.tasks.closing import Closed
from claude_task.view.figures import rises, size, with_remarks
from claude_task.view.layout import labelled
from claude_task.view.numbers import clock, dollars, figure, points
from claude_task.view.text import say, shorten
from claude_task.view.verdict_line import LONGEST_TITLE
lazy from claude_task.stops.cancellation import Cancelled

# How far the meter may outrun a task's own points before other work is named as the cause.
RATE_ERROR_FACTOR = 1.3
ROUNDING_POINTS = 1.5


def as_text(closed: Closed, now: float) -> list[str]:
    outcome = closed.outcome
    rows = []
    if closed.already_settled:
        time = clock(outcome.ended_at, now)
        rows.append(("label.task", say("done.already", description=outcome.request.description, time=time)))
    rows.append(("label.actual", _actual(outcome.actual)))
    if _shared_the_meter(outcome.actual):
        rows.append(("label.own", _figures(rises(outcome.actual.points), say("done.shared"))))
    if outcome.actual.billed_usd and outcome.actual.rise:  # with no meter to rise, all of it is
        rows.append(("label.billed", say("billed.beside_plan", usd=dollars(outcome.actual.billed_usd))))
    rows.append(("label.estimate", _estimate(outcome)))
    rows.append(("label.ratio", _ratios(outcome)))
    return labelled(rows)


def done_line(outcome: Outcome) -> str:
    """For the user, in points of the shortest window where those are known."""
    actual = say("not_measured") if outcome.actual.usd is None else dollars(outcome.actual.usd)
    estimate = dollars(outcome.quote.usd)
    window = shortest(WINDOWS[name] for name in outcome.actual.points.keys() & outcome.quote.points.keys())
    if window:
        actual = with_remarks(points(window, outcome.actual.points[window.name]), [actual])
        estimate = with_remarks(figure(window, outcome.quote.points[window.name]), [estimate])
    description = shorten(outcome.request.description, LONGEST_TITLE)
    return say("shown.done", description=description, actual=actual, estimate=estimate)


def cancelled_lines(cancelled: Cancelled) -> list[str]:
    lines = []
    if cancelled.description:
        lines.append(say("cancelled", description=cancelled.description))
    if cancelled.was_parked:
        lines.append(say("cancelled.wait"))
    if cancelled.stopped_workflow:
        lines.append(say("wait.workflow_cancelled"))
    return lines


def _figures(amounts: list[str], remark: str) -> str:
    return " / ".join(amounts) + "   " + remark


def _actual(actual: Actual) -> str:
    spent = say("not_measured")
    if actual.usd is not None:
        spent = dollars(actual.usd)
    work = size(actual.turns, round(actual.minutes), actual.agents or None)
    return _figures([spent, *rises(actual.points | actual.rise)], work)


def _estimate(outcome: Outcome) -> str:
    request, quote = outcome.request, outcome.quote
    declared = size(round(outcome.guessed_turns), request.minutes, request.agents or None)
    return _figures([dollars(quote.usd), *rises(quote.points)], declared)


def _shared_the_meter(actual: Actual) -> bool:
    """Whether the meter rose by clearly more than rounding and the rate's own error explain."""
    for name, own_points in actual.points.items():
        if actual.rise.get(name, 0) > RATE_ERROR_FACTOR * own_points + ROUNDING_POINTS:
            return True
    return False


def _ratios(outcome: Outcome) -> str:
    actual = outcome.actual
    if actual.turns is None:
        ratios = [say("done.no_transcript")]
    else:
        ratios = [say("done.turns", ratio=f"{actual.turns / outcome.guessed_turns:.2f}")]
    if actual.usd is not None:
        ratios.append(say("done.cost", ratio=f"{actual.usd / outcome.quote.usd:.2f}"))
    return " / ".join(ratios)
