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
KINDS = {
    "input": ["input"],
    "cache_write": ["write_5m", "write_1h"],
    "cache_read": ["cache_read"],
    "output": ["output"],
}


class Breakdown(Struct, frozen=True):
    responses: int
    tokens: dict[str, int]  # by kind
    total: Cost
    by: dict[str, dict[str, Cost]]  # each dimension's rows


def break_down(days: dict[str, list[Response]], folders: dict[str, str], tariff: Tariff) -> Breakdown:
    """`folders` has each session's project."""
    costs: dict[str, dict[str, list[Cost]]] = {name: defaultdict(list) for name in DIMENSIONS}
    counts, responses = dict.fromkeys(KINDS, 0), 0
    for day, project, role, batch in _batches(days, folders):
        tokens, model = total_tokens(batch), tariff.prices[batch[0].model].model
        parts = {kind: Tokens(**{field: getattr(tokens, field) for field in KINDS[kind]}) for kind in KINDS}
        by_kind = {kind: tariff.charge(batch[0], part) for kind, part in parts.items()}
        if (fees := search_fees(batch)).usd:
            by_kind["web_search"] = fees
        for kind, cost in by_kind.items():
            costs["kind"][kind].append(cost)
        for name, row in (("project", project), ("model", model), ("day", day), ("role", role)):
            costs[name][row] += by_kind.values()
        counts = {kind: counts[kind] + int(sum(parts[kind])) for kind in KINDS}
        responses += len(
            [response for response in batch if response.kind != "advisor"]
        )  # advice is part of a reply
    by = {name: {row: added(found) for row, found in rows.items()} for name, rows in costs.items()}
    return Breakdown(responses, counts, added(by["day"].values()), by)


def _batches(
    days: dict[str, list[Response]], folders: dict[str, str]
) -> Iterator[tuple[str, str, str, list[Response]]]:
    """Responses that share a day, a project, a role and a price."""
    for day, responses in days.items():
        cells: dict[tuple[str, str], list[Response]] = defaultdict(list)
        for (session, agent), thread in grouped(responses, attrgetter("session", "agent")).items():
            cells[folders.get(session, ""), "subagents" if agent else "main"] += thread
        for (project, role), cell in cells.items():
            yield from ((day, project, role, batch) for batch in same_terms(cell))
