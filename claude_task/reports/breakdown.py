"""Where the allowance went."""

from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter

from msgspec import Struct

from claude_task.model.cost.load import Cost, added
from claude_task.model.cost.prices import Tokens
from claude_task.model.cost.responses import Response, grouped, same_terms, total_tokens
from claude_task.model.cost.tariff import Tariff, search_fees

DIMENSIONS = ("kind", "project", "model", "day", "role")
KINDS = ("input", "cache_write", "cache_read", "output")


class Breakdown(Struct, frozen=True):
    responses: int
    tokens: dict[str, int]  # by kind
    total: Cost
    by: dict[str, dict[str, Cost]]  # each dimension's rows


def break_down(days: dict[str, list[Response]], folders: dict[str, str], tariff: Tariff) -> Breakdown:
    """`folders` has each session's project."""
    costs: dict[str, dict[str, list[Cost]]] = {name: defaultdict(list) for name in DIMENSIONS}
    token_counts = dict.fromkeys(KINDS, 0)
    responses = 0
    for day, project, role, batch in _batches(days, folders):
        cost_by_kind = {}
        for kind, tokens in _split_by_kind(total_tokens(batch)).items():
            token_counts[kind] += int(sum(tokens))
            cost_by_kind[kind] = tariff.charge(batch[0], tokens)
        fees = search_fees(batch)
        if fees.usd:
            cost_by_kind["web_search"] = fees

        for kind, cost in cost_by_kind.items():
            costs["kind"][kind].append(cost)
        model = tariff.prices[batch[0].model].model
        for dimension, row in (("project", project), ("model", model), ("day", day), ("role", role)):
            costs[dimension][row] += cost_by_kind.values()
        for response in batch:
            if response.kind != "advisor":  # advice is part of a reply
                responses += 1

    totals = {}
    for dimension, rows in costs.items():
        totals[dimension] = {row: added(parts) for row, parts in rows.items()}
    return Breakdown(responses, token_counts, total=added(totals["day"].values()), by=totals)


def _split_by_kind(tokens: Tokens) -> dict[str, Tokens]:
    return {
        "input": Tokens(input=tokens.input),
        "cache_write": Tokens(write_5m=tokens.write_5m, write_1h=tokens.write_1h),
        "cache_read": Tokens(cache_read=tokens.cache_read),
        "output": Tokens(output=tokens.output),
    }


def _batches(
    days: dict[str, list[Response]], folders: dict[str, str]
) -> Iterator[tuple[str, str, str, list[Response]]]:
    """Responses that share a day, a project, a role and a price."""
    for day, responses in days.items():
        cells: dict[tuple[str, str], list[Response]] = defaultdict(list)
        for (session, agent), thread in grouped(responses, attrgetter("session", "agent")).items():
            project = folders.get(session, "")
            if agent:
                cells[project, "subagents"] += thread
            else:
                cells[project, "main"] += thread
        for (project, role), cell in cells.items():
            for batch in same_terms(cell):
                yield day, project, role, batch
