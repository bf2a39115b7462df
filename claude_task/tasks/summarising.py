"""Works out the summary that the light path reads."""

from claude_task.model.forecast.calibration import Occasion
from claude_task.model.summary import Banner, Summary
from claude_task.model.task.task import Task
from claude_task.tasks.books import Books


def summarise(books: Books) -> Summary:
    summary = books.workspace.summary
    if books.workspace.recorded or not summary.turn_output:
        habits = books.habits(Occasion())
        summary = summary._replace(turn_new=habits.new_tokens, turn_output=habits.output_tokens)
    banners = {}
    for session, task in books.board.tasks.items():
        banners[session] = _banner(task)
    return summary._replace(
        rates=books.rates,
        corrections=books.tariff.corrections,
        language=books.config.language,
        prices=books.config.prices,
        banners=banners,
    )


def _banner(task: Task) -> Banner:
    levels = {}
    for window, reading in task.readings.items():
        levels[window] = reading.level
    idle_since = None
    if task.pause and task.pause.reason in ("stop", "interrupt"):
        idle_since = task.pause.at
    return Banner(task.request.description, task.request.minutes or 0, task.quote.points, levels, idle_since)
