"""Whether to start work that may not fit, or to wait for the reset.

Waiting spares an interruption, and throws away what is left of the window. So it is worth it only for work
that will probably be interrupted, when little is left. Both figures were chosen on the replay of waiting.
"""

from typing import Literal

from claude_task.model.decision.projection import Projection
from claude_task.model.decision.verdict import Decision
from claude_task.model.stop import LONGEST_WAIT

type Recommendation = Literal["start", "wait"]

POOR_CHANCE = 0.4
LITTLE_LEFT = 20  # hundredths of the limit


def recommend(decision: Decision, now: float) -> Recommendation | None:
    if decision.proceed:
        return None
    if decision.verdict == "refuse" and any(_is_worth_waiting_for(cause, now) for cause in decision.causes):
        return "wait"
    return "start"


def _is_worth_waiting_for(cause: Projection, now: float) -> bool:
    standing = cause.standing
    left = cause.limit.stops_at - standing.used
    if left <= 0 or (standing.has_extra_usage and not cause.limit.is_ours):
        return True
    if standing.resets_at - now > LONGEST_WAIT:
        return False
    return left <= LITTLE_LEFT * cause.limit.hundredth and (cause.chance or 0) < POOR_CHANCE
