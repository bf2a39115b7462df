"""API responses as the transcripts record them, and what they cost."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from operator import attrgetter
from typing import Literal, TypeVar

from msgspec import Struct

from claude_task.model.load import Corrections, Cost, added, corrected_load
from claude_task.model.prices import LONG_PROMPT, PriceList, Tokens

WEB_SEARCH_USD = 0.01
US_ONLY_FACTOR = 1.1

Key = TypeVar("Key", bound=Hashable)
when = attrgetter("at")


class Response(Struct, frozen=True, array_like=True, gc=False):
    id: str
    request: str
    at: float
    session: str
    model: str
    input: int
    write_5m: int
    write_1h: int
    cache_read: int
    output: int
    kind: Literal["turn", "advisor", "compaction"] = "turn"
    agent: str = ""  # empty in the main conversation
    agent_type: str = ""
    workflow: str = ""
    calls_tool: bool = False
    after_compaction: bool = False
    launches: tuple[tuple[str, bool], ...] = ()  # each subagent call's id, and whether it named a model
    fast: bool = False
    us_only: bool = False
    searches: int = 0

    @property
    def tokens(self) -> Tokens:
        return Tokens(self.input, self.write_5m, self.write_1h, self.cache_read, self.output)

    @property
    def uncached(self) -> int:
        return self.input + self.write_5m + self.write_1h

    @property
    def context(self) -> int:
        return self.input + self.write_5m + self.write_1h + self.cache_read

    @property
    def is_main_turn(self) -> bool:
        return self.kind == "turn" and not self.agent


class Tariff(Struct, frozen=True):
    """Turns tokens into dollars and load."""

    prices: PriceList
    corrections: Corrections = {}

    def cost(self, model: str, tokens: Tokens, context: float = 0, fast: bool = False) -> Cost:
        price = self.prices[model]
        # Fast mode spends credits, not the plan.
        return Cost(
            price.usd(tokens, context, fast), 0 if fast else corrected_load(price, tokens, self.corrections)
        )

    def charge(self, like: Response, tokens: Tokens) -> Cost:
        """The cost of `tokens` on the terms that applied to the response `like`."""
        usd, load = self.cost(like.model, tokens, like.context, like.fast)
        return Cost(usd * (US_ONLY_FACTOR if like.us_only else 1), load)

    def batch(self, responses: list[Response]) -> Cost:
        """The cost of one batch from `same_terms`."""
        return self.charge(responses[0], total_tokens(responses)).plus(search_fees(responses))

    def total(self, responses: Iterable[Response]) -> Cost:
        return added(map(self.batch, same_terms(responses)))


def search_fees(responses: list[Response]) -> Cost:
    return Cost(usd=WEB_SEARCH_USD * sum(map(attrgetter("searches"), responses)))


def grouped(responses: Iterable[Response], key: Callable[[Response], Key]) -> dict[Key, list[Response]]:
    groups = defaultdict(list)
    for response in responses:
        groups[key(response)].append(response)
    return groups


def same_terms(responses: Iterable[Response]) -> Iterable[list[Response]]:
    """Batches that can each be priced in one go, which is far quicker than pricing every response."""
    return grouped(responses, lambda r: (r.model, r.fast, r.us_only, r.context > LONG_PROMPT)).values()


def total_tokens(responses: list[Response]) -> Tokens:
    return Tokens(*(sum(map(attrgetter(kind), responses)) for kind in Tokens._fields))


def between(responses: list[Response], start: float, end: float) -> list[Response]:
    """Those after `start` and up to `end`, from a list in time order."""
    return responses[bisect_right(responses, start, key=when) : bisect_right(responses, end, key=when)]


def agent_runs(responses: Iterable[Response]) -> list[list[Response]]:
    """The responses of each subagent."""
    in_agents = (response for response in responses if response.agent and response.kind != "compaction")
    return list(grouped(in_agents, attrgetter("session", "agent")).values())


def count_once(responses: Iterable[Response]) -> list[Response]:
    """Drop the copies that forks, progress rows and side questions make, and sort by time."""
    kept: dict[Hashable, Response] = {}
    for response in responses:
        # A gateway may reuse one id and send no request id; a copy also keeps its size and its time.
        key = response.id, response.request or (response.context, response.at)
        if key not in kept or kept[key].output < response.output:
            kept[key] = response
    return sorted(_without_replays(list(kept.values())), key=when)


def _without_replays(responses: list[Response]) -> list[Response]:
    """A side question repeats a main message under a new request id."""
    in_agents = {response.id for response in responses if response.agent}
    in_both = grouped((r for r in responses if r.id in in_agents and not r.agent), attrgetter("id"))
    # An id that the main conversation uses more than once is a gateway's, and proves nothing.
    replayed = {message for message, uses in in_both.items() if len(uses) == 1}
    return [r for r in responses if not (r.agent and r.id in replayed)]
