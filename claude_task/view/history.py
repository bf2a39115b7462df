"""`history`, as text and as JSON."""

import time
from typing import Any

from msgspec import to_builtins
from msgspec.structs import astuple

from claude_task.model.task.records import Outcome
from claude_task.reports.accuracy import Accuracy
from claude_task.view import outcome
from claude_task.view.layout import table
from claude_task.view.text import dollars, plain, say


def as_text(recent: list[Outcome], accuracy: Accuracy | None) -> list[str]:
    if not recent:
        return [say("history.empty")]
    lines = table(say("history.columns").split("|"), [_row(task) for task in recent], left=(0, 1))
    if not all(task.lesson.complete for task in recent):
        lines.append(say("history.partial"))
    if accuracy:
        rows = [
            [say(f"history.{part}"), *(f"×{ratio:.2f}" for ratio in astuple(getattr(accuracy, part)))]
            for part in ("cost", "turns", "price_per_turn")
        ]
        held, tasks = accuracy.bad_case_held, accuracy.tasks
        lines += ["", *table(say("history.ratio_columns", tasks=tasks).split("|"), rows), ""]
        lines.append(say("history.held", held=held, tasks=tasks, share=f"{held / tasks:.0%}"))
    return lines


def as_json(recent: list[Outcome], accuracy: Accuracy | None) -> dict[str, Any]:
    return {"tasks": [outcome.as_json(task) for task in recent], "accuracy": to_builtins(accuracy)}


def _row(task: Outcome) -> list[str]:
    actual, said = task.actual, task.quote
    return [
        time.strftime("%m-%d %H:%M", time.localtime(task.started_at)),
        plain(task.request.description),
        "-" if actual.turns is None else str(actual.turns),
        f"{said.turns:.0f}",
        "-" if actual.usd is None else dollars(actual.usd),
        dollars(said.usd),
        ("-" if actual.usd is None else f"×{actual.usd / said.usd:.2f}")
        + (" " if task.lesson.complete else "*"),
    ]
