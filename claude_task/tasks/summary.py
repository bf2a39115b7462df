"""Works out the summary that the light path reads."""

from claude_task.books.books import Books
from claude_task.model.forecast.calibration import Occasion
from claude_task.model.stop import Stop
from claude_task.model.summary import Banner, Rates, Summary
from claude_task.model.task.phase import state_of
from claude_task.model.task.task import Task
from claude_task.store.sessions import ended_at


def summarise(books: Books) -> Summary:
    summary = books.workspace.summary
    if books.workspace.recorded or not summary.turn_output:
        habits = books.habits(Occasion())
        summary = summary._replace(turn_new=habits.new_tokens, turn_output=habits.output_tokens)
    banners = {}
    for session, task in books.board.tasks.items():
        banners[session] = _banner(task)
    accounts = dict(summary.accounts)
    bases = dict(summary.bases)
    for purse, metering in books.meterings.items():
        if metering.readings:
            # A meter is saved without its latest readings, and their transcripts may be gone by now.
            rates = accounts.get(purse, Rates()).by_window | metering.meter.rates
            accounts[purse] = Rates(rates, metering.meter.corrections)
            bases[purse] = metering.basis
    on_a_break = []
    for settled in books.board.settled:
        if settled.is_provisional:
            on_a_break.append(settled.task.session)
    parked: dict[str, list[Banner]] = {}
    for record in books.board.parked:  # one that was just woken is here too, for the plugin to come back to
        banner = _banner(record.task)._replace(
            started_at=record.task.phase_at, idle_since=None, place=record.place
        )
        if not record.woken_at:
            banner = banner._replace(parked_until=record.until)
        parked.setdefault(record.task.session, []).append(banner)
    return summary._replace(
        parked=parked,
        stops=[stop for stop in books.board.stops if _is_shown(books, stop)],
        has_typo=books.config_problem is not None,
        has_unread_budget=books.has_unread_budget,
        rules=books.rules,
        config_checksum=books.config_checksum,
        accounts=accounts,
        bases=bases,
        on_a_break=on_a_break,
        compact=books.config.compact,
        language=books.config.language,
        prices=books.config.prices,
        banners=banners,
    )


def _is_shown(books: Books, stop: Stop) -> bool:
    if stop.kind == "workflow":  # it ends with its session
        return ended_at(books.home, stop.session) < stop.at
    return stop.kind != "launch"


def _banner(task: Task) -> Banner:
    levels = {}
    for window, reading in task.readings.items():
        levels[window] = reading.level
    idle_since = None
    if task.pause and task.pause.reason in ("stop", "interrupt"):
        idle_since = task.pause.at
    banner = Banner(
        description=task.request.description,
        minutes=task.request.minutes or 0,
        points=task.quote.points,
        readings=levels,
        idle_since=idle_since,
        id=task.id,
        state=state_of(task.phase),
        started_at=task.started_at,
        usd=task.quote.usd,
        usd_high=task.quote.usd_high,
    )
    if task.counter:
        banner = banner._replace(usd_at_start=task.counter.usd)
    return banner
