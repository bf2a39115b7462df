"""The result of `history`."""

from dataclasses import dataclass
from typing import Annotated

from claude_task.reports.accuracy import Accuracy, Ratios
from claude_task.reports.history import History
from claude_task.view.results.base import About, Result
from claude_task.view.results.settled_task import SettledTask, settled_task


@dataclass(kw_only=True)
class RatioSummary:
    """Of actual over estimate."""

    median: Annotated[float, About("The median ratio.")]
    p90: Annotated[float, About("The 90th percentile.")]
    least: Annotated[float, About("The smallest ratio.")]
    greatest: Annotated[float, About("The largest ratio.")]


@dataclass(kw_only=True)
class ForecastAccuracy:
    tasks: Annotated[int, About("Tasks that ran to their end and were measured.")]
    cost: Annotated[RatioSummary, About("The whole cost.")]
    turns: Annotated[RatioSummary, About("The number of main turns.")]
    price_per_turn: Annotated[RatioSummary, About("The price of a main turn.")]
    bad_case_held: Annotated[int, About("Tasks that cost no more than their bad case.")]


@dataclass(kw_only=True)
class BadCaseScore:
    tasks: Annotated[int, About("Tasks that ran to their end, or have passed their bad case, even if open.")]
    held: Annotated[int, About("Of those, the ones that cost no more than their bad case.")]
    cut_off: Annotated[int, About("Tasks that a limit stopped, before or after their bad case.")]


@dataclass(kw_only=True)
class HistoryResult(Result):
    """Recent tasks, and how good all the forecasts were."""

    tasks: Annotated[list[SettledTask], About("The latest tasks, oldest first.")]
    accuracy: Annotated[ForecastAccuracy | None, About("Over all history; null with no complete task.")]
    score: Annotated[BadCaseScore, About("How often the bad case held, over all history.")]


def history_result(history: History) -> HistoryResult:
    score = history.score
    return HistoryResult(
        tasks=[settled_task(task) for task in history.tasks],
        accuracy=_accuracy(history.accuracy),
        score=BadCaseScore(tasks=score.tasks, held=score.held, cut_off=score.cut_off),
    )


def _accuracy(accuracy: Accuracy | None) -> ForecastAccuracy | None:
    if accuracy is None:
        return None
    return ForecastAccuracy(
        tasks=accuracy.tasks,
        cost=_summary(accuracy.cost),
        turns=_summary(accuracy.turns),
        price_per_turn=_summary(accuracy.price_per_turn),
        bad_case_held=accuracy.bad_case_held,
    )


def _summary(ratios: Ratios) -> RatioSummary:
    return RatioSummary(median=ratios.median, p90=ratios.p90, least=ratios.least, greatest=ratios.greatest)
