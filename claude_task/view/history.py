"""`history`, as text."""

import time

from rich.text import Text

from claude_task.model.task.outcome import Outcome
from claude_task.reports.accuracy import Accuracy, Ratios
from claude_task.reports.history import History
from claude_task.view.console import lines_of, table
from claude_task.view.estimate import COLOURS
from claude_task.view.numbers import count, dollars
from claude_task.view.text import plain, say


def as_text(history: History) -> list[str]:
    lines = [say("history.empty")]
    if history.tasks:
        rows = [_row(task) for task in history.tasks]
        lines = lines_of(table(say("past.columns").split("|"), rows, left=(0, 1, 2, 3, 6), shrinks=(1,)))
    if any(task.bad_case_held is None for task in history.tasks):
        lines.append(say("past.unscored"))
    if history.accuracy:
        lines += ["", *_accuracy(history.accuracy)]
    score = history.score
    if score.tasks:
        share = f"{score.held / score.tasks:.0%}"
        lines += ["", say("history.held", held=score.held, tasks=count("tasks", score.tasks), share=share)]
    if score.cut_off:
        lines.append(say("history.cut_off", count=score.cut_off))
    return lines


def _row(task: Outcome) -> list[str | Text]:
    actual, quote = task.actual, task.quote
    turns = cost = "-"
    if actual.turns is not None:
        turns = str(actual.turns)
    if actual.usd is not None:
        cost = dollars(actual.usd)
    return [
        time.strftime("%m-%d %H:%M", time.localtime(task.started_at)),
        plain(task.request.description),
        Text(say(f"verdict.{quote.verdict}"), style=COLOURS[quote.verdict]),
        say(f"past.{task.fate}"),
        f"{turns}/{task.guessed_turns:.0f}",
        f"{cost}/{dollars(quote.usd)}",
        _score(task),
    ]


def _score(task: Outcome) -> Text:
    if task.bad_case_held is None:
        return Text("-")
    if task.bad_case_held:
        return Text(say("past.held"))
    return Text(say("past.miss"), style="red")


def _accuracy(accuracy: Accuracy) -> list[str]:
    heading = say("history.ratio_columns", tasks=count("tasks", accuracy.tasks)).split("|")
    rows = [
        _ratio_row("history.cost", accuracy.cost),
        _ratio_row("history.turns", accuracy.turns),
        _ratio_row("history.price_per_turn", accuracy.price_per_turn),
    ]
    return lines_of(table(heading, rows))


def _ratio_row(key: str, ratios: Ratios) -> list[str]:
    row = [say(key)]
    for ratio in (ratios.median, ratios.p90, ratios.least, ratios.greatest):
        row.append(f"×{ratio:.2f}")
    return row
