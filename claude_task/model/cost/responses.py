"""API responses as the transcripts record them."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from itertools import groupby
from operator import attrgetter
from typing import Literal

from msgspec import Struct

from claude_task.model.cost.prices import LONG_PROMPT, Tokens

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
    context: int  # all but the output; stored, because a report reads it many times over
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
    headless: bool = False  # from `claude -p` or the SDK
    credential: str = ""  # "login", "key" or "token", where the transcript says
    cache: str = ""  # "5m" or "1h", as the main conversation asked for it, where the transcript says
    purse: str | None = None  # set by a report, where it is not the tariff's own
    runs_us: bool = False  # it calls claude-task
    runs_others: bool = False  # it calls any other tool or command

    @property
    def tokens(self) -> Tokens:
        return Tokens(self.input, self.write_5m, self.write_1h, self.cache_read, self.output)

    @property
    def uncached(self) -> int:
        return self.context - self.cache_read

    @property
    def is_main_turn(self) -> bool:
        return self.kind == "turn" and not self.agent


def grouped[Key: Hashable](
    responses: Iterable[Response], key: Callable[[Response], Key]
) -> dict[Key, list[Response]]:
    groups: dict[Key, list[Response]] = defaultdict(list)
    for shared, neighbours in groupby(responses, key):  # neighbours mostly agree, and this loops in C
        groups[shared] += neighbours
    return groups


def same_terms(responses: Iterable[Response]) -> Iterable[list[Response]]:
    """Batches that can each be priced in one go, which is far quicker than pricing every response."""
    batches: dict[Hashable, list[Response]] = defaultdict(list)
    for response in responses:
        is_long = response.context > LONG_PROMPT
        batches[response.model, is_long, response.fast, response.us_only, response.purse].append(response)
    return batches.values()


def total_tokens(responses: list[Response]) -> Tokens:
    uncached = write_5m = write_1h = cache_read = output = 0
    for response in responses:  # one plain loop is twice as quick as five sums
        uncached += response.input
        write_5m += response.write_5m
        write_1h += response.write_1h
        cache_read += response.cache_read
        output += response.output
    return Tokens(uncached, write_5m, write_1h, cache_read, output)


def between(responses: list[Response], start: float, end: float) -> list[Response]:
    """Those after `start` and up to `end`, from a list in time order."""
    first = bisect_right(responses, start, key=when)
    past_last = bisect_right(responses, end, key=when)
    return responses[first:past_last]


def main_turns(responses: Iterable[Response]) -> int:
    return sum(response.is_main_turn for response in responses)


def agent_runs(responses: Iterable[Response]) -> list[list[Response]]:
    """The responses of each subagent."""
    in_agents = [response for response in responses if response.agent and response.kind != "compaction"]
    return list(grouped(in_agents, attrgetter("session", "agent")).values())


def count_once(responses: list[Response]) -> list[Response]:
    """Drop the copies that forks, progress rows and side questions make, and sort by time."""
    if len({response.id for response in responses}) == len(responses):
        return sorted(responses, key=when)
    uses = Counter(map(attrgetter("id"), responses))
    repeated_ids = {message for message, count in uses.items() if count > 1}
    kept = []
    repeated = []
    for response in responses:
        if response.id in repeated_ids:
            repeated.append(response)
        else:
            kept.append(response)
    for rows in grouped(repeated, attrgetter("id")).values():
        kept += _distinct_calls(rows)
    return sorted(kept, key=when)


def _distinct_calls(rows: list[Response]) -> list[Response]:
    """The calls behind rows that share one message id, as a gateway's all may."""
    calls = []
    main_calls = []
    for copies in grouped(rows, _call_identity).values():
        fullest = max(copies, key=attrgetter("output"))
        calls.append(fullest)
        if not fullest.agent:
            main_calls.append(fullest)
    # A side question replays one main message, as an agent's, under a new request id.
    if len(main_calls) == 1:
        return main_calls
    return calls


def _call_identity(row: Response) -> Hashable:
    """With no request id, a copy is told by its size and its time."""
    return row.request or (row.context, row.at)
