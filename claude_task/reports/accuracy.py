"""How good past forecasts were."""

from statistics import median

from msgspec import Struct

from claude_task.model.forecast.averages import p90
from claude_task.model.task.outcome import Outcome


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
    cost_ratios = []
    turn_ratios = []
    price_ratios = []
    bad_case_held = 0
    for task in history:
        actual, quote = task.actual, task.quote
        if not (task.lesson.complete and actual.turns and actual.usd):
            continue
        turn_ratio = actual.turns / quote.turns
        main_cost_ratio = (actual.usd - actual.agents_usd) / (quote.usd - quote.agents_usd)
        cost_ratios.append(actual.usd / quote.usd)
        turn_ratios.append(turn_ratio)
        price_ratios.append(main_cost_ratio / turn_ratio)
        if actual.usd <= quote.usd_high:
            bad_case_held += 1
    if not cost_ratios:
        return None
    return Accuracy(
        tasks=len(cost_ratios),
        cost=_ratios(cost_ratios),
        turns=_ratios(turn_ratios),
        price_per_turn=_ratios(price_ratios),
        bad_case_held=bad_case_held,
    )


def _ratios(values: list[float]) -> Ratios:
    return Ratios(median=median(values), p90=p90(values), least=min(values), greatest=max(values))
