"""`report` and `history`: looking back."""

from bisect import bisect_left
from datetime import date, datetime, timedelta

from msgspec import Struct

from claude_task.model.cost.responses import Response, when
from claude_task.model.task.records import Outcome
from claude_task.reports.audit import Audit, audit
from claude_task.reports.breakdown import Breakdown, break_down
from claude_task.reports.savings import Saving, best_savings
from claude_task.store import records
from claude_task.store.home import Home
from claude_task.tasks.library import Library, Progress
from claude_task.tasks.opening import viewed


class Report(Struct, frozen=True):
    days: int | None
    breakdown: Breakdown
    audit: Audit
    savings: list[Saving]
    weekly_rate: float | None
    guessed_prices: list[str]


def report(home: Home, days: int | None, now: float, progress: Progress) -> Report:
    since, library = now - days * 86400 if days else 0, Library(home)
    library.index_new_files(since, progress)
    responses = library.since(since)
    workspace = viewed(home, now, library)
    tariff, weekly_rate = workspace.tariff, workspace.rates.get("seven_day")
    breakdown = break_down(_by_day(responses), _folders(library, since), tariff)
    found = audit(responses, tariff)
    guessed = sorted(model for model in breakdown.by["model"] if tariff.prices[model].guessed)
    return Report(days, breakdown, found, best_savings(responses, found, tariff), weekly_rate, guessed)


def history(home: Home, now: float) -> list[Outcome]:
    viewed(home, now)  # settles the tasks that nobody closed
    return records.load_history(home)


def _folders(library: Library, since: float) -> dict[str, str]:
    """Each session's project. An agent may work elsewhere, so the main transcript has the last word."""
    scans = map(library.read, sorted(library.transcripts(since), key=lambda transcript: not transcript.agent))
    return {response.session: scan.folder for scan in scans for response in scan.responses[-1:]}


def _by_day(responses: list[Response]) -> dict[str, list[Response]]:
    days, start = {}, 0
    while start < len(responses):
        day = date.fromtimestamp(responses[start].at)
        midnight = datetime.combine(day + timedelta(days=1), datetime.min.time()).timestamp()
        end = bisect_left(responses, midnight, start + 1, key=when)
        days[day.isoformat()], start = responses[start:end], end
    return days
