"""The part of a report that needs each response, and so covers only the transcripts that are left."""

from collections import defaultdict

from msgspec import Struct
from msgspec.structs import replace

from claude_task.books.books import Books
from claude_task.books.cut_offs import Evidence
from claude_task.books.spending import DayTotals, Spending, Stretch, Sum
from claude_task.model.cost.cost import Cost, added
from claude_task.model.cost.responses import when
from claude_task.model.cost.tariff import Tariff
from claude_task.model.limits.purse import Purse
from claude_task.reports.audit import Audit, audit, summarise
from claude_task.reports.compactions import Compacted, compactions_in
from claude_task.reports.savings import Saving, find_savings
from claude_task.reports.windows import Window, split_into_windows
from claude_task.store.compactions import load_compactions


class Detail(Struct, frozen=True):
    since: float  # its first response
    total: Cost
    sums: list[Sum]
    sessions: dict[str, Cost]
    started_at: dict[str, float]  # each session's first response
    folders: dict[str, str]  # each session's project
    windows: list[tuple[Window, Cost]]
    audit: Audit
    savings: list[Saving]
    compacted: Compacted
    own_turns: int
    own_cost: Cost


def read_detail(
    books: Books, spending: Spending, evidence: Evidence, totals: DayTotals, tariff: Tariff, usual: Purse
) -> Detail:
    """It fills `totals` on its way, since another pass over every response would be slow."""
    plans = [_marked(Stretch(*on_plan), usual) for on_plan in spending.on_plans.items()]
    billed = [_marked(stretch, usual) for stretch in spending.billed() if stretch.responses]
    responses = spending.responses
    if len(plans) > 1 or billed or spending.apart:
        responses = sorted(
            (response for stretch in plans + billed for response in stretch.responses), key=when
        )

    sums: list[Sum] = []
    costs: list[Cost] = []  # of each
    windows = []
    for account, on_plan, _ in plans:
        for window in split_into_windows(on_plan, evidence.readings[account], evidence.rejections[account]):
            in_window = totals.add(Stretch(account, window.responses))
            costs += [tariff.batch([part.total]) for part in in_window]
            windows.append((window, added(costs[len(sums) :])))
            sums += in_window
    for stretch in billed:
        sums += totals.add(stretch)
    costs += [tariff.batch([part.total]) for part in sums[len(costs) :]]

    sessions: dict[str, Cost] = defaultdict(Cost)
    started_at: dict[str, float] = {}
    for (_, total), cost in zip(sums, costs, strict=True):
        sessions[total.session] = sessions[total.session].plus(cost)
        started_at[total.session] = min(total.at, started_at.get(total.session, total.at))

    asked = [compaction for compaction in load_compactions(books.home) if compaction.at >= spending.since]
    cache_audit = audit(responses, tariff)
    own = summarise(cache_audit.own_turns, tariff)
    return Detail(
        since=min(started_at.values(), default=books.now),
        total=added(sessions.values()),
        sums=sums,
        sessions=dict(sorted(sessions.items())),
        started_at=started_at,
        folders=spending.folders,
        windows=sorted(windows, key=lambda row: row[0].started_at),
        audit=cache_audit,
        savings=find_savings([part.total for part in sums], cache_audit, tariff),
        compacted=compactions_in(asked, responses, tariff),
        own_turns=own.count,
        own_cost=own.cost.minus(own.rewriting),  # the next turn would have had to write the cache anyway
    )


def _marked(stretch: Stretch, usual: Purse) -> Stretch:
    """So that the tariff knows whose each response is. Most need no mark."""
    if stretch.purse == usual:
        return stretch
    return stretch._replace(
        responses=[replace(response, purse=stretch.purse) for response in stretch.responses]
    )
