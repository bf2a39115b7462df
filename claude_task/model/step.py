"""What stopped work does next: it asks, pauses or ends."""

from typing import Literal, NamedTuple

from claude_task.model.limits.readings import RESET_MARGIN_SECONDS
from claude_task.model.stop import NEVER, Stop, ends_at, goes_on_at

PUT_OFF_SECONDS = 600  # a question that was closed with no choice comes back after this


class Step(NamedTuple):
    action: Literal["ask", "pause", "end"]
    stop: Stop
    until: float | None = None  # when a pause ends, or a question is withdrawn


def next_step(stop: Stop, now: float, can_ask: bool, longest_wait: float) -> Step:
    """`longest_wait` is how long the work may wait without the user's say."""
    if stop.answer == "stop":
        return Step("end", stop)
    if stop.answer == "wait":
        return Step("pause", stop, ends_at(stop) + RESET_MARGIN_SECONDS)
    until = goes_on_at(stop, now, longest_wait)
    if not can_ask:
        if until is None:
            return Step("end", stop)
        return Step("pause", stop, until)
    asks_again_at = stop.answered_at + PUT_OFF_SECONDS
    if stop.answer == "later" and now < asks_again_at:
        return Step("pause", stop, min(asks_again_at, until or NEVER))
    return Step("ask", stop, until)
