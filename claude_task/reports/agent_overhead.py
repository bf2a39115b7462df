"""What subagents cost on the side: starting up, and having their reports re-read."""

from bisect import bisect_right
from typing import NamedTuple

from msgspec import Struct

from claude_task.model.cost.cost import Cost
from claude_task.model.cost.prices import Tokens
from claude_task.model.cost.responses import Response, when
from claude_task.model.cost.tariff import Tariff

START_GAPS = ("first", "under_5m", "under_1h", "longer")  # split at the two lifetimes of the cache


class StartUps(Struct, frozen=True):
    count: int
    hits: int  # those that read at least half of their prompt from the cache


class Return(NamedTuple):
    agent_type: str
    tokens: int
    cost: Cost


def start_ups(runs: list[list[Response]]) -> dict[str, StartUps]:
    """By the gap since the session's previous subagent started."""
    counts = dict.fromkeys(START_GAPS, 0)
    hits = dict.fromkeys(START_GAPS, 0)
    latest_start: dict[str, float] = {}
    for run in runs:
        start = run[0]
        gap = _gap(latest_start.get(start.session), start.at)
        counts[gap] += 1
        if start.cache_read >= start.context / 2:
            hits[gap] += 1
        latest_start[start.session] = start.at
    return {gap: StartUps(counts[gap], hits[gap]) for gap in START_GAPS}


def _gap(previous_start: float | None, start: float) -> str:
    if previous_start is None:
        return "first"
    if start - previous_start < 300:
        return "under_5m"
    if start - previous_start < 3600:
        return "under_1h"
    return "longer"


def returns(
    runs: list[list[Response]], conversations: dict[str, list[Response]], tariff: Tariff
) -> list[Return]:
    reports = []
    for run in runs:
        if not run[0].workflow:  # a workflow's agents report to its script, not to the conversation
            reports.append(_returned(run[-1], conversations.get(run[0].session, []), tariff))
    return reports


def _returned(report: Response, conversation: list[Response], tariff: Tariff) -> Return:
    """A report is written to the main cache once, then re-read on every turn until the next compaction."""
    first_read = bisect_right(conversation, report.at, key=when)
    if first_read == len(conversation):
        return Return(report.agent_type, report.output, Cost())
    rereads = _next_compaction(conversation, first_read) - first_read - 1
    reader = conversation[first_read]
    written = Tokens.written(report.output, for_an_hour=reader.write_1h > 0)
    tokens = written._replace(cache_read=report.output * rereads)
    return Return(report.agent_type, report.output, tariff.charge(reader, tokens))


def _next_compaction(conversation: list[Response], after: int) -> int:
    for position in range(after + 1, len(conversation)):
        if conversation[position].after_compaction:
            return position
    return len(conversation)
