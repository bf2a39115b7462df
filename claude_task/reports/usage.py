"""`report`: what happened, what would have saved most, and where the allowance went."""

from collections import Counter
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from claude_task.books.ledger import Ledger
from claude_task.books.library import Library, Progress
from claude_task.model.cost.load import Cost
from claude_task.model.cost.responses import Response, when
from claude_task.model.limits.cut_offs import CutOff
from claude_task.model.limits.limit import DAY, WEEK
from claude_task.model.limits.purse import BILLED, NOBODY
from claude_task.model.task.outcome import Outcome
from claude_task.reports.advice import choose_advice
from claude_task.reports.audit import Audit, audit, summarise
from claude_task.reports.breakdown import Breakdown, break_down
from claude_task.reports.compactions import Compacted, compactions_in
from claude_task.reports.plans import PlanWeek, read_plans
from claude_task.reports.savings import Saving, find_savings
from claude_task.reports.windows import Window
from claude_task.store.compactions import load_compactions
from claude_task.store.history import load_history
from claude_task.store.home import Home
from claude_task.tasks.opening import read_books, viewed

MOST_SAVINGS = 3


class Report(Struct, frozen=True):
    days: int | None
    now: float
    breakdown: Breakdown
    folders: dict[str, str]  # each session's project
    windows: list[tuple[Window, Cost]]
    weeks: list[PlanWeek]
    cut_offs: list[CutOff]
    locked_out_seconds: float
    audit: Audit
    savings: list[Saving]
    advice: list[Saving]
    compacted: Compacted
    weekly_rate: float | None
    billed_usd: float  # of the total
    extra_usage_usd: float  # of `billed_usd`
    own_turns: int
    own_cost: Cost
    apart: dict[str, int]  # responses that spent from no purse of ours, by model; they are in no total
    guessed_prices: list[str]


def report(home: Home, days: int | None, now: float, progress: Progress) -> Report:
    since = _start(days, now)
    ledger = Ledger(home, now)
    ledger.library.index_new_files(since, progress)
    responses = ledger.library.since(since)
    books = viewed(read_books(home, "", now, ledger))
    tariff = books.tariff("")
    by_purse = books.purses.split(responses)
    plans = read_plans(books, by_purse, since)
    apart = by_purse.pop(NOBODY, [])
    billed = [replace(response, billed=True) for response in by_purse.pop(BILLED, [])]
    if apart or billed:
        responses = sorted(chain(billed, *by_purse.values()), key=when)

    folders = _folders(ledger.library, since)
    on_plans = [window.responses for window in plans.windows]
    breakdown = break_down([*on_plans, billed], folders, tariff)
    *window_costs, billed_cost = breakdown.by_stretch
    cache_audit = audit(responses, tariff)
    savings = find_savings(breakdown.sums, cache_audit, tariff)
    weekly_rate = books.metering("").meter.rates.get(WEEK.name)
    own = summarise(_own_turns(responses), tariff)
    return Report(
        days=days,
        now=now,
        breakdown=breakdown,
        folders=folders,
        windows=list(zip(plans.windows, window_costs, strict=True)),
        weeks=plans.weeks,
        cut_offs=plans.cut_offs,
        locked_out_seconds=plans.locked_out_seconds,
        audit=cache_audit,
        savings=savings[:MOST_SAVINGS],
        advice=choose_advice(savings, breakdown.total, weekly_rate, hurt=bool(plans.cut_offs or billed)),
        compacted=compactions_in(load_compactions(home), responses, tariff),
        weekly_rate=weekly_rate,
        billed_usd=billed_cost.usd,
        extra_usage_usd=tariff.total(plans.extra_usage).usd,
        own_turns=own.count,
        own_cost=own.cost.minus(own.rewriting),  # the next turn would have had to write the cache anyway
        apart=dict(Counter(response.model for response in apart)),
        guessed_prices=sorted(model for model in breakdown.by["model"] if books.prices[model].guessed),
    )


def settled_tasks(home: Home, days: int | None, now: float) -> list[Outcome]:
    since = _start(days, now)
    return [outcome for outcome in load_history(home) if outcome.ended_at >= since]


def _start(days: int | None, now: float) -> float:
    if days:
        return max(0, now - days * DAY)
    return 0


def _own_turns(responses: list[Response]) -> list[Response]:
    """A turn that also does other work would have been taken without us."""
    return [response for response in responses if response.runs_us and not response.runs_others]


def _folders(library: Library, since: float) -> dict[str, str]:
    """Each session's project. An agent may work elsewhere, so the main transcript has the last word."""
    folders = {}
    for transcript in sorted(library.transcripts(since), key=lambda transcript: not transcript.agent):
        scan = library.read(transcript)
        if scan.responses:
            folders[scan.responses[-1].session] = scan.folder
    return folders
