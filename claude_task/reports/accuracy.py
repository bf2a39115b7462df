"""How good past forecasts were."""

from statistics import median

from msgspec import Struct

from claude_task.model.forecast.averages import p90
from claude_task.model.task.records import Outcome


class Ratios(Struct, frozen=True):
    """Of actual over estimate."""

    median: float
    p90: float
    least: float
    greatest: float


class Accuracy(Struct, frozen=True):
    tasks: int
    cost: Ratios
    turns: Ratios
    price_per_turn: Ratios  # of main turns: subagents are left out
    bad_case_held: int


def accuracy(history: list[Outcome]) -> Accuracy | None:
    """Over the tasks that ran to their end, since the cost of half a task says nothing about its forecast."""
    cost, turns, price, held = [], [], [], 0
    for task in history:
        actual, said = task.actual, task.quote
        if task.lesson.complete and actual.turns and actual.usd:
            cost.append(actual.usd / said.usd)
            turns.append(actual.turns / said.turns)
            price.append((actual.usd - actual.agents_usd) / (said.usd - said.agents_usd) / turns[-1])
            held += actual.usd <= said.usd_high
    return Accuracy(len(cost), _ratios(cost), _ratios(turns), _ratios(price), held) if cost else None


def _ratios(values: list[float]) -> Ratios:
    return Ratios(median(values), p90(values), min(values), max(values))
