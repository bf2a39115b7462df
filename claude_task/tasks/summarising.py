"""Works out the summary that the light path reads."""

from claude_task.model.forecast.calibration import Occasion
from claude_task.model.summary import Banner, Rates, Summary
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
    accounts = dict(summary.accounts)
    for purse, metering in books.meterings.items():
        if metering.readings:
            accounts[purse] = Rates(metering.meter.rates, metering.meter.corrections)
    on_a_break = []
    for settled in books.board.settled:
        if settled.is_provisional:
            on_a_break.append(settled.task.session)
    return summary._replace(
        accounts=accounts,
        on_a_break=on_a_break,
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
