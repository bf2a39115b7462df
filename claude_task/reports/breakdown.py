"""Where the allowance went."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from claude_task.model.cost.load import Cost, added
from claude_task.model.cost.prices import Tokens
from claude_task.model.cost.responses import Response, grouped, same_terms, total_tokens, when
from claude_task.model.cost.tariff import Tariff, search_fees

DIMENSIONS = ("project", "model", "day", "role", "session")
KINDS = ("input", "cache_write", "cache_read", "output")


class Breakdown(Struct, frozen=True):
    responses: int
    tokens: dict[str, int]  # by kind
    total: Cost
    by: dict[str, dict[str, Cost]]  # each dimension's rows
    by_day_and_model: dict[tuple[str, str], float]  # in dollars
    by_stretch: list[Cost]
    started_at: dict[str, float]  # each session's first response
    sums: list[Response]  # each has the tokens of many on the same terms, which makes repricing quick


def break_down(stretches: list[list[Response]], folders: dict[str, str], tariff: Tariff) -> Breakdown:
    """Each response is in one of the `stretches`, in time order. `folders` has each session's project."""
    tally = _Tally(folders, tariff)
    by_stretch = []
    for stretch in stretches:
        costs = []
        for day, batch in _batches(stretch):
            costs.append(tally.add(day, batch))
        by_stretch.append(added(costs))

    token_counts, by_kind = tally.by_kind()
    totals = {"kind": by_kind}
    for dimension, rows in tally.costs.items():
        totals[dimension] = {row: added(rows[row]) for row in sorted(rows)}
    return Breakdown(
        responses=tally.responses,
        tokens=token_counts,
        total=added(by_stretch),
        by=totals,
        by_day_and_model=dict(tally.by_day_and_model),
        by_stretch=by_stretch,
        started_at=tally.started_at,
        sums=tally.sums,
    )


class _Tally:
    """Prices each batch once, and adds it to every table. Another pass for each would be slow."""

    def __init__(self, folders: dict[str, str], tariff: Tariff) -> None:
        self._folders = folders
        self._tariff = tariff
        self.sums: list[Response] = []
        self._fees = Cost()
        self.responses = 0
        self.costs: dict[str, dict[str, list[Cost]]] = {name: defaultdict(list) for name in DIMENSIONS}
        self.by_day_and_model: dict[tuple[str, str], float] = defaultdict(float)
        self.started_at: dict[str, float] = {}

    def add(self, day: str, batch: list[Response]) -> Cost:
        first = batch[0]
        tokens = total_tokens(batch)
        fees = search_fees(batch)
        cost = self._tariff.charge(first, tokens).plus(fees)
        self.sums.append(replace(first, **tokens._asdict()))
        self._fees = self._fees.plus(fees)
        if first.kind != "advisor":  # advice is part of a reply
            self.responses += len(batch)

        model = self._tariff.prices[first.model].model
        role = "main"
        if first.agent:
            role = "subagents"
        self.costs["project"][self._folders.get(first.session, "")].append(cost)
        self.costs["model"][model].append(cost)
        self.costs["day"][day].append(cost)
        self.costs["role"][role].append(cost)
        self.costs["session"][first.session].append(cost)
        self.by_day_and_model[day, model] += cost.usd
        self.started_at[first.session] = min(first.at, self.started_at.get(first.session, first.at))
        return cost

    def by_kind(self) -> tuple[dict[str, int], dict[str, Cost]]:
        """The tokens of each kind, and their cost."""
        counts = dict.fromkeys(KINDS, 0)
        costs: dict[str, Cost] = defaultdict(Cost)
        for alike in same_terms(self.sums):
            for kind, tokens in _split_by_kind(total_tokens(alike)).items():
                counts[kind] += int(sum(tokens))
                costs[kind] = costs[kind].plus(self._tariff.charge(alike[0], tokens))
        if self._fees.usd:
            costs["web_search"] = self._fees
        return counts, dict(costs)


def _split_by_kind(tokens: Tokens) -> dict[str, Tokens]:
    return {
        "input": Tokens(input=tokens.input),
        "cache_write": Tokens(write_5m=tokens.write_5m, write_1h=tokens.write_1h),
        "cache_read": Tokens(cache_read=tokens.cache_read),
        "output": Tokens(output=tokens.output),
    }


def _batches(responses: list[Response]) -> Iterator[tuple[str, list[Response]]]:
    """Responses that share a day, a session, a role, a kind and a price."""
    for day, of_day in _by_day(responses):
        cells: dict[tuple[str, bool, str], list[Response]] = defaultdict(list)
        for (session, agent, kind), thread in grouped(of_day, attrgetter("session", "agent", "kind")).items():
            cells[session, bool(agent), kind] += thread
        for cell in cells.values():
            for batch in same_terms(cell):
                yield day, batch


def _by_day(responses: list[Response]) -> Iterator[tuple[str, list[Response]]]:
    start = 0
    while start < len(responses):
        day = date.fromtimestamp(responses[start].at)
        midnight = datetime.combine(day + timedelta(days=1), time.min).timestamp()
        end = bisect_left(responses, midnight, start + 1, key=when)
        yield day.isoformat(), responses[start:end]
        start = end
