"""From what size it pays to compact a conversation between tasks.

Each later turn re-reads fewer tokens, and the compaction is paid for once:

    turns to come x (context - kept) x price of a token read  >  MARGIN x price of the compaction
"""

from typing import NamedTuple

from claude_task.model.cost.conversation import TurnPricer
from claude_task.model.cost.cost import Cost

KEPT_TOKENS = 45_000  # a new session's, the summary, and the files that are read again
# These were chosen on the replay of recorded work.
FIRST_THRESHOLD = 110_000
LOWEST_THRESHOLD = 80_000
MARGIN = 1.6  # for the detail that a summary loses
USUAL_TURNS_TO_COME = 60
USUAL_WEIGHT = 3  # in sessions
MOST_TURNS_TO_COME = 200  # by then the conversation would have been compacted anyway
TRUST = 20  # sessions, after which the user's own figures have half the weight


class Compaction(NamedTuple):
    """One that we asked for."""

    at: float
    session: str
    context: float


def threshold(pricer: TurnPricer, in_dollars: bool, turns_so_far: int, session_lengths: list[int]) -> float:
    """In tokens of context. `session_lengths` are of this user's earlier sessions, in turns."""

    def price(cost: Cost) -> float:
        return cost.usd if in_dollars else cost.load

    per_token = price(pricer.request(FIRST_THRESHOLD, written=0, read=1))
    if not per_token:
        return FIRST_THRESHOLD
    to_recover = MARGIN * price(pricer.compaction(FIRST_THRESHOLD))
    own = KEPT_TOKENS + to_recover / (per_token * turns_to_come(turns_so_far, session_lengths))
    own_share = len(session_lengths) / (len(session_lengths) + TRUST)
    return max(LOWEST_THRESHOLD, float(own**own_share * FIRST_THRESHOLD ** (1 - own_share)))


def turns_to_come(so_far: int, session_lengths: list[int]) -> float:
    """How much longer the sessions that got this far went on."""
    rests = [min(length - so_far, MOST_TURNS_TO_COME) for length in session_lengths if length >= so_far]
    return (sum(rests) + USUAL_WEIGHT * USUAL_TURNS_TO_COME) / (len(rests) + USUAL_WEIGHT)
