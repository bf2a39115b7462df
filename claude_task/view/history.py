"""`history`, as text."""

import time

from claude_task.model.task.outcome import Outcome
from claude_task.reports.accuracy import Accuracy, Ratios
from claude_task.reports.history import History
from claude_task.view.layout import table
from claude_task.view.numbers import dollars
from claude_task.view.text import plain, say


def as_text(history: History) -> list[str]:
    lines = [say("history.empty")]
    if history.tasks:
        lines = table(say("history.columns").split("|"), [_row(task) for task in history.tasks], left=(0, 1))
    if not all(task.lesson.complete for task in history.tasks):
        lines.append(say("history.partial"))
    if history.accuracy:
        lines += ["", *_accuracy(history.accuracy)]
    score = history.score
    if score.tasks:
        share = f"{score.held / score.tasks:.0%}"
        lines += ["", say("history.held", held=score.held, tasks=score.tasks, share=share)]
    if score.cut_off:
        lines.append(say("history.cut_off", count=score.cut_off))
    return lines


def _row(task: Outcome) -> list[str]:
    actual, quote = task.actual, task.quote
    turns = cost = ratio = "-"
    if actual.turns is not None:
        turns = str(actual.turns)
    if actual.usd is not None:
        cost = dollars(actual.usd)
        ratio = f"×{actual.usd / quote.usd:.2f}"
    if task.lesson.complete:
        ratio += " "
    else:
        ratio += "*"
    started = time.strftime("%m-%d %H:%M", time.localtime(task.started_at))
    description = plain(task.request.description)
    return [started, description, turns, f"{task.guessed_turns:.0f}", cost, dollars(quote.usd), ratio]


def _accuracy(accuracy: Accuracy) -> list[str]:
    heading = say("history.ratio_columns", tasks=accuracy.tasks).split("|")
    rows = [
        _ratio_row("history.cost", accuracy.cost),
        _ratio_row("history.turns", accuracy.turns),
        _ratio_row("history.price_per_turn", accuracy.price_per_turn),
    ]
    return table(heading, rows)


def _ratio_row(key: str, ratios: Ratios) -> list[str]:
    row = [say(key)]
    for ratio in (ratios.median, ratios.p90, ratios.least, ratios.greatest):
        row.append(f"×{ratio:.2f}")
    return row
