"""The result of `history`."""

from claude_task.reports.accuracy import Accuracy, Ratios
from claude_task.reports.history import History
from claude_task.view.results import Json
from claude_task.view.results.settled_task import settled_task


def history_result(history: History) -> Json:
    return {
        "tasks": [settled_task(task) for task in history.tasks],
        "accuracy": history.accuracy and _accuracy(history.accuracy),
        "score": {"tasks": history.score.tasks, "held": history.score.held, "cut_off": history.score.cut_off},
    }


def _accuracy(accuracy: Accuracy) -> Json:
    return {
        "tasks": accuracy.tasks,
        "cost": _ratios(accuracy.cost),
        "turns": _ratios(accuracy.turns),
        "price_per_turn": _ratios(accuracy.price_per_turn),
        "bad_case_held": accuracy.bad_case_held,
    }


def _ratios(ratios: Ratios) -> Json:
    return {"median": ratios.median, "p90": ratios.p90, "least": ratios.least, "greatest": ratios.greatest}
