"""The cache audit: what makes a conversation be written again, and what subagents cost on the side."""

from bisect import bisect_right
from collections.abc import Iterator
from operator import attrgetter
from statistics import median
from typing import NamedTuple

from msgspec import Struct

from claude_task.model.cost.load import Cost, added
from claude_task.model.cost.prices import Tokens
from claude_task.model.cost.responses import Response, agent_runs, grouped, same_terms, total_tokens, when
from claude_task.model.cost.tariff import Tariff

CAUSES = ("switch", "switch_back", "idle", "compaction", "subagent", "ordinary")
START_GAPS = {"under_5m": 300, "under_1h": 3600, "longer": float("inf")}


class TurnGroup(Struct, frozen=True):
    count: int
    median_rewritten: float | None  # as a share of the conversation
    cost: Cost
    rewriting: Cost  # the part of `cost` that a warm cache would have saved


class StartUps(Struct, frozen=True):
    count: int
    hits: int  # those that read at least half of their prompt from the cache


class Return(NamedTuple):
    tokens: int
    cost: Cost


class Audit(Struct, frozen=True):
    turns: dict[str, list[Response]]
    after: dict[str, TurnGroup]
    switches_to: dict[str, TurnGroup]
    calls: int
    calls_without_model: int
    start_ups: dict[str, StartUps]  # by the gap since the session's previous subagent started
    runs: list[list[Response]]
    returns: list[Return]


def audit(responses: list[Response], tariff: Tariff) -> Audit:
    main = [response for response in responses if response.kind == "turn" and not response.agent]
    conversations, runs = grouped(main, attrgetter("session")), agent_runs(responses)
    turns: dict[str, list[Response]] = {cause: [] for cause in CAUSES}
    for conversation in conversations.values():
        for cause, turn in _with_causes(conversation, tariff):
            turns[cause].append(turn)
    targets = grouped(turns["switch"] + turns["switch_back"], lambda turn: tariff.prices[turn.model].model)
    named = [named for response in responses for _, named in response.launches]
    return Audit(
        turns=turns,
        after={cause: _group(found, tariff) for cause, found in turns.items()},
        switches_to={model: _group(found, tariff) for model, found in targets.items()},
        calls=len(named),
        calls_without_model=named.count(False),
        start_ups=_start_ups(runs),
        runs=runs,
        # A workflow's agents report to its script, not to the conversation.
        returns=[
            _returned(run, conversations.get(run[0].session, []), tariff)
            for run in runs
            if not run[0].workflow
        ],
    )


def _with_causes(conversation: list[Response], tariff: Tariff) -> Iterator[tuple[str, Response]]:
    previous, left_behind, cache_life = conversation[0], set(), 300
    for turn in conversation[1:]:
        cache_life = 3600 if previous.write_1h else 300 if previous.write_5m else cache_life
        if turn.model != previous.model and tariff.prices[turn.model] != tariff.prices[previous.model]:
            left_behind.add(tariff.prices[previous.model])
            yield "switch_back" if tariff.prices[turn.model] in left_behind else "switch", turn
        elif turn.after_compaction:
            yield "compaction", turn
        elif turn.at - previous.at > cache_life:
            yield "idle", turn
        else:
            yield "subagent" if previous.launches else "ordinary", turn
        previous = turn


def _group(turns: list[Response], tariff: Tariff) -> TurnGroup:
    shares = [1 - turn.cache_read / (turn.context or 1) for turn in turns]
    cost = warm = Cost()
    for batch in same_terms(turns):
        tokens = total_tokens(batch)
        cost = cost.plus(tariff.charge(batch[0], tokens))
        warm = warm.plus(
            tariff.charge(batch[0], Tokens(cache_read=sum(tokens) - tokens.output, output=tokens.output))
        )
    return TurnGroup(len(turns), median(shares) if shares else None, cost, cost.minus(warm))


def _start_ups(runs: list[list[Response]]) -> dict[str, StartUps]:
    hits: dict[str, list[bool]] = {gap: [] for gap in ("first", *START_GAPS)}
    latest: dict[str, float] = {}
    for start in (run[0] for run in runs):
        since = latest.get(start.session)
        gap = (
            "first"
            if since is None
            else next(name for name, most in START_GAPS.items() if start.at - since < most)
        )
        hits[gap].append(start.cache_read >= start.context / 2)
        latest[start.session] = start.at
    return {gap: StartUps(len(found), sum(found)) for gap, found in hits.items()}


def _returned(run: list[Response], conversation: list[Response], tariff: Tariff) -> Return:
    """A report is written to the main cache once, then re-read on every turn until the next compaction."""
    report, first = run[-1].output, bisect_right(conversation, run[-1].at, key=when)
    if first == len(conversation):
        return Return(report, Cost())
    last = next(
        (n for n in range(first + 1, len(conversation)) if conversation[n].after_compaction),
        len(conversation),
    )
    reader = conversation[first]
    written = Tokens.written(report, for_an_hour=reader.write_1h > 0)
    return Return(report, tariff.charge(reader, written._replace(cache_read=report * (last - first - 1))))


def return_cost(found: Audit) -> Cost:
    return added(returned.cost for returned in found.returns)
