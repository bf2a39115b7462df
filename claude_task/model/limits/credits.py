"""When work is billed. The client does not say so of a subscriber's, but it then asks for a short cache."""

from claude_task.model.cost.names import family_of, is_cloud_id
from claude_task.model.cost.prices import Price
from claude_task.model.cost.responses import Response
from claude_task.model.limits.cut_offs import IN_FLIGHT_SECONDS, Rejection
from claude_task.model.limits.purse import BILLED, NOBODY, Purse
from claude_task.model.session import USUAL_CONTEXT_LIMIT

BILLED_CREDENTIALS = ("key", "token")


def is_on_credits(response: Response, cache_is_fixed: bool) -> bool:
    """On a meter with room: fast mode, and on some plans Fable or a long context."""
    if response.fast:
        return True
    if response.cache != "5m" or response.credential != "login" or cache_is_fixed:
        return False
    return family_of(response.model) == "fable" or response.context > USUAL_CONTEXT_LIMIT


def is_low_priority(on_a_full_meter: list[Response], cache_is_fixed: bool) -> bool:
    """`/low-priority` goes on unbilled. Each `claude -p` asks for a long cache at first, billed or not."""
    turns = [response for response in on_a_full_meter if response.is_main_turn]
    return (
        bool(turns) and not cache_is_fixed and all(turn.cache == "1h" and not turn.headless for turn in turns)
    )


def was_in_flight(on_a_full_meter: list[Response], full_at: float, rejections: list[Rejection]) -> bool:
    """They were sent before the meter filled, and what was sent after was rejected."""
    if on_a_full_meter[-1].at > full_at + IN_FLIGHT_SECONDS:
        return False
    return any(abs(rejection.at - full_at) <= 2 * IN_FLIGHT_SECONDS for rejection in rejections)


def purse_by_terms(price: Price, model: str, credential: str) -> Purse | None:
    """What a request's own terms say. None leaves it to what its session has reported."""
    if is_cloud_id(model):
        return BILLED
    if not price.is_claude and price.guessed:
        return NOBODY
    if not price.is_claude or credential in BILLED_CREDENTIALS:
        return BILLED
    return None
