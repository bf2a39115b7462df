"""Brings a record that an earlier release stored up to today's format, as it is read.

Nothing is rewritten in bulk, so a kill cannot leave a folder half migrated. To change a format, raise
`FORMAT` in files.py, and add an entry to `MIGRATIONS` with a function for each kind of record that changed.
"""

from collections.abc import Callable
from typing import Any

from claude_task.model.limits.accounts import FIRST

Fields = dict[str, Any]


def migrated(fields: Fields, kind: str, version: int) -> Fields:
    if version not in MIGRATIONS:
        raise ValueError(f"there never was a format {version}")
    for start, changes in MIGRATIONS.items():
        if start >= version and kind in changes:
            changes[kind](fields)
    return fields


def _outcome_1(outcome: Fields) -> None:
    outcome["quote"] = outcome.pop("estimate")


def _task_1(task: Fields) -> None:
    task["quote"] = task.pop("estimate")
    task["counter"] = task.pop("billed")


def _snapshot_1(snapshot: Fields) -> None:
    snapshot["stays"] = []
    if snapshot["sent"]:
        snapshot["stays"] = [[0, FIRST]]


def _summary_1(summary: Fields) -> None:
    summary["accounts"] = {FIRST: [summary.pop("rates"), summary.pop("corrections")]}


def _board_1(board: Fields) -> None:
    board["approvals"] = {FIRST: board["approvals"]}  # format 1 knew one account
    for task in board["tasks"].values():
        _task_1(task)
    for settled in board["settled"]:
        _task_1(settled["task"])
        _outcome_1(settled["outcome"])
    for launch in board["launches"] + board["denied"] + board["passes"]:
        # Format 1 reserved no dollars, and had no limit that counted them.
        launch["costs"] = [[0, load] for load in launch.pop("loads")]


def _meter_1(meter: Fields) -> None:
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


# By the format that they start from, and then by kind of record.
MIGRATIONS: dict[int, dict[str, Callable[[Fields], None]]] = {
    1: {
        "outcome": _outcome_1,
        "board": _board_1,
        "snapshot": _snapshot_1,
        "summary": _summary_1,
        "meter": _meter_1,
    },
}
