"""`report`: where the allowance went."""

from bisect import bisect_left
from collections import Counter
from datetime import date, datetime, time, timedelta

from msgspec import Struct
from msgspec.structs import replace

from claude_task.model.cost.responses import Response, when
from claude_task.model.limits.limit import DAY, WEEK
from claude_task.model.limits.purse import BILLED, NOBODY
from claude_task.reports.audit import Audit, audit
from claude_task.reports.breakdown import Breakdown, break_down
from claude_task.reports.savings import Saving, best_savings
from claude_task.store.home import Home
from claude_task.tasks.ledger import Ledger
from claude_task.tasks.library import Library, Progress
from claude_task.tasks.opening import read_books, viewed


class Report(Struct, frozen=True):
    days: int | None
    breakdown: Breakdown
    audit: Audit
    savings: list[Saving]
    weekly_rate: float | None
    billed_usd: float  # of the total
    apart: dict[str, int]  # responses that spent from no purse of ours, by model; they are in no total
    guessed_prices: list[str]


def report(home: Home, days: int | None, now: float, progress: Progress) -> Report:
    since = 0.0
    if days:
        since = now - days * DAY
    ledger = Ledger(home, now)
    ledger.library.index_new_files(since, progress)
    responses = ledger.library.since(since)
    books = viewed(read_books(home, "", now, ledger))
    tariff = books.tariff("")
    by_purse = books.purses.split(responses)
    apart = by_purse.pop(NOBODY, [])
    billed = by_purse.pop(BILLED, [])
    if apart or billed:
        responses = [replace(response, billed=True) for response in billed]
        for on_plan in by_purse.values():
            responses += on_plan
        responses.sort(key=when)

    breakdown = break_down(_by_day(responses), _folders(ledger.library, since), tariff)
    cache_audit = audit(responses, tariff)
    return Report(
        days=days,
        breakdown=breakdown,
        audit=cache_audit,
        savings=best_savings(responses, cache_audit, tariff),
        weekly_rate=books.metering("").meter.rates.get(WEEK.name),
        billed_usd=tariff.total(billed).usd,
        apart=dict(Counter(response.model for response in apart)),
        guessed_prices=sorted(model for model in breakdown.by["model"] if books.prices[model].guessed),
    )


def _folders(library: Library, since: float) -> dict[str, str]:
    """Each session's project. An agent may work elsewhere, so the main transcript has the last word."""
    folders = {}
    for transcript in sorted(library.transcripts(since), key=lambda transcript: not transcript.agent):
        scan = library.read(transcript)
        if scan.responses:
            folders[scan.responses[-1].session] = scan.folder
    return folders


def _by_day(responses: list[Response]) -> dict[str, list[Response]]:
    days = {}
    start = 0
    while start < len(responses):
        day = date.fromtimestamp(responses[start].at)
        midnight = datetime.combine(day + timedelta(days=1), time.min).timestamp()
        end = bisect_left(responses, midnight, start + 1, key=when)
        days[day.isoformat()] = responses[start:end]
        start = end
    return days
