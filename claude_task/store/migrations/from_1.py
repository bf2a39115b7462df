"""From format 1 to format 2."""

from collections.abc import Callable

from claude_task.model.limits.accounts import FIRST
from claude_task.store.files import Fields


def _outcome(outcome: Fields) -> None:
    outcome["quote"] = outcome.pop("estimate")


def _task(task: Fields) -> None:
    task["quote"] = task.pop("estimate")
    task["counter"] = task.pop("billed")


def _snapshot(snapshot: Fields) -> None:
    snapshot["stays"] = []
    if snapshot["sent"]:
        snapshot["stays"] = [[0, FIRST]]


def _summary(summary: Fields) -> None:
    summary["accounts"] = {FIRST: [summary.pop("rates"), summary.pop("corrections")]}


def _board(board: Fields) -> None:
    board["approvals"] = {FIRST: board["approvals"]}  # format 1 knew one account
    for task in board["tasks"].values():
        _task(task)
    for settled in board["settled"]:
        _task(settled["task"])
        _outcome(settled["outcome"])
    for launch in board["launches"] + board["denied"] + board["passes"]:
        # Format 1 reserved no dollars, and had no limit that counted them.
        launch["costs"] = [[0, load] for load in launch.pop("loads")]


def _meter(meter: Fields) -> None:
    for gauge in meter["gauges"].values():
        gauge["steep_rates"] = gauge.pop("odd_rates")
    # Format 1 had no headless factors. Each starts at 1, independent of all that was learned.
    mean = meter["belief"]["mean"]
    covariance = meter["belief"]["covariance"]
    for window in mean.keys() & meter["gauges"].keys():
        name = f"{window}_headless"
        mean[name] = 0
        for row in covariance.values():
            row[name] = 0
        covariance[name] = dict.fromkeys(mean, 0) | {name: 0.25}


CHANGES: dict[str, Callable[[Fields], None]] = {
    "outcome": _outcome,
    "board": _board,
    "snapshot": _snapshot,
    "summary": _summary,
    "meter": _meter,
}
