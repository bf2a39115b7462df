"""Where the allowance went."""

from collections import Counter, defaultdict
from operator import attrgetter

from msgspec import Struct

from claude_task.model.load import Cost, added
from claude_task.model.prices import Tokens
from claude_task.model.usage import Response, Tariff, grouped, same_terms, search_fees, total_tokens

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
    by: dict[str, dict[str, Cost]]  # "kind", "project", "model", "day" and "role", each to its rows


def break_down(days: dict[str, list[Response]], folders: dict[str, str], tariff: Tariff) -> Breakdown:
    """`folders` has each session's project."""
    by: dict[str, dict[str, Cost]] = {
        name: defaultdict(Cost) for name in ("kind", "project", "model", "day", "role")
    }
    everything: list[Response] = []
    for day, responses in days.items():
        everything += responses
        for (session, agent), thread in grouped(responses, attrgetter("session", "agent")).items():
            for model, cost in _by_model(thread, tariff):
                role = "subagents" if agent else "main"
                for name, row in (
                    ("project", folders[session]),
                    ("model", model),
                    ("day", day),
                    ("role", role),
                ):
                    by[name][row] = by[name][row].plus(cost)
    counts: Counter[str] = Counter(dict.fromkeys(KINDS, 0))
    for batch in same_terms(everything):
        tokens = total_tokens(batch)
        for kind, fields in KINDS.items():
            part = Tokens(**{field: getattr(tokens, field) for field in fields})
            counts[kind] += int(sum(part))
            by["kind"][kind] = by["kind"][kind].plus(tariff.charge(batch[0], part))
    if (fees := search_fees(everything)).usd:
        by["kind"]["web_search"] = fees
    responses_in_all = sum(response.kind != "advisor" for response in everything)  # advice is part of a reply
    return Breakdown(responses_in_all, dict(counts), added(by["day"].values()), by)


def _by_model(responses: list[Response], tariff: Tariff) -> list[tuple[str, Cost]]:
    return [(tariff.prices[batch[0].model].model, tariff.batch(batch)) for batch in same_terms(responses)]
