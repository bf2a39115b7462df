"""The result of `report`."""

from dataclasses import dataclass
from typing import Annotated

from claude_task.model.cost.load import Cost
from claude_task.model.limits.cut_offs import CutOff
from claude_task.model.limits.limit import HOUR
from claude_task.reports.audit import Audit, TurnGroup, return_cost
from claude_task.reports.savings import Saving
from claude_task.reports.usage import Report
from claude_task.view.results.base import About, Result


@dataclass(kw_only=True)
class Spend:
    usd: Annotated[float, About("At list prices.")]
    weekly_percent: Annotated[float | None, About("Of one weekly limit; null until the rate is measured.")]


@dataclass(kw_only=True)
class Totals(Spend):
    responses: Annotated[int, About("Model responses, each counted once.")]
    input: Annotated[int, About("Uncached input tokens.")]
    cache_write: Annotated[int, About("Tokens written to the cache.")]
    cache_read: Annotated[int, About("Tokens read from the cache.")]
    output: Annotated[int, About("Output tokens.")]


@dataclass(kw_only=True)
class AuditedTurns(Spend):
    count: Annotated[int, About("Main turns in the group.")]
    median_rewritten: Annotated[float | None, About("The median share of the prompt that was not cached.")]
    rewriting_usd: Annotated[float, About("What a warm cache would have saved.")]


@dataclass(kw_only=True)
class AgentStartUps:
    count: Annotated[int, About("Subagents started.")]
    hits: Annotated[int, About("Those that read at least half of their prompt from the cache.")]


@dataclass(kw_only=True)
class CacheAudit:
    after: Annotated[dict[str, AuditedTurns], About("Main turns, by what came before them.")]
    switches_to: Annotated[dict[str, AuditedTurns], About("Turns after a model switch, by the new model.")]
    subagent_calls: Annotated[int, About("Calls that launched a subagent.")]
    subagent_calls_without_model: Annotated[int, About("Those that named no model.")]
    subagent_start_ups: Annotated[dict[str, AgentStartUps], About("By the gap since the previous start.")]


@dataclass(kw_only=True)
class PossibleSaving(Spend):
    change: Annotated[str, About("The change of habit that would have saved this much.")]


@dataclass(kw_only=True)
class AdviceCase(Spend):
    session: Annotated[str | None, About("The session, for advice about conversations.")]
    agent_type: Annotated[str | None, About("The type, for advice about subagents; empty if unknown.")]
    at: Annotated[int | None, About("When a cold prompt was sent, in epoch seconds.")]
    agents: Annotated[int | None, About("How many subagents of that type it covers.")]


@dataclass(kw_only=True)
class Advice(PossibleSaving):
    cases: Annotated[list[AdviceCase], About("Where it would have saved, the largest first.")]


@dataclass(kw_only=True)
class LimitReached:
    window: Annotated[str, About("The limit, as Claude Code names it.")]
    at: Annotated[int, About("When work was stopped, in epoch seconds.")]
    until: Annotated[int, About("The reset, or the time when work went on, if that was sooner.")]
    sessions: Annotated[list[str], About("The sessions that met it.")]


@dataclass(kw_only=True)
class EndedWeek:
    resets_at: Annotated[int, About("When it ended, in epoch seconds.")]
    used: Annotated[float, About("Percent used at its last reading.")]
    expired: Annotated[float | None, About("Points left unused; null if its end was not seen.")]


@dataclass(kw_only=True)
class OwnCost(Spend):
    turns: Annotated[int, About("Turns that called claude-task and nothing else.")]


@dataclass(kw_only=True)
class SessionSpend(Spend):
    folder: Annotated[str, About("Its project folder.")]
    started_at: Annotated[int, About("Its first response in the period, in epoch seconds.")]


@dataclass(kw_only=True)
class WindowSpend(Spend):
    started_at: Annotated[int, About("In epoch seconds.")]
    resets_at: Annotated[int, About("In epoch seconds.")]
    used: Annotated[float | None, About("Its highest known percent; null if its times are inferred.")]


@dataclass(kw_only=True)
class ReportResult(Result):
    """What happened, what would have saved most, and where the allowance went."""

    days: Annotated[int | None, About("How far back the report looks; null for all time.")]
    totals: Annotated[Totals, About("Over the whole period.")]
    by_kind: Annotated[dict[str, Spend], About("By kind of token, and web searches.")]
    by_project: Annotated[dict[str, Spend], About("By project folder.")]
    by_model: Annotated[dict[str, Spend], About("By model.")]
    by_day: Annotated[dict[str, Spend], About("By local date.")]
    by_role: Annotated[dict[str, Spend], About("Main conversations against subagents.")]
    by_session: Annotated[dict[str, SessionSpend], About("By session, with its subagents.")]
    by_window: Annotated[list[WindowSpend], About("By 5-hour window, oldest first; without billed spend.")]
    cut_offs: Annotated[list[LimitReached], About("Each time that a limit stopped work, oldest first.")]
    locked_out_hours: Annotated[float, About("The length of the cut-offs so far, overlaps counted once.")]
    weeks: Annotated[list[EndedWeek], About("The weeks that ended in the period, oldest first.")]
    extra_usage_usd: Annotated[float, About("The part of billed_usd that sessions on a plan spent.")]
    own_cost: Annotated[OwnCost, About("What calling claude-task added.")]
    advice: Annotated[list[Advice], About("The savings that are large enough to matter, with their cases.")]
    return_cost: Annotated[Spend, About("Re-reading subagents' reports; part of by_role.main.")]
    audit: Annotated[CacheAudit, About("What made conversations be written again.")]
    savings: Annotated[list[PossibleSaving], About("The largest first. They overlap.")]
    billed_usd: Annotated[float, About("The part of the total that spent no plan.")]
    apart: Annotated[
        dict[str, int], About("Responses in no total, by model: not Claude's, or another folder's.")
    ]
    guessed_prices: Annotated[list[str], About("Unlisted models, priced as their family's newest.")]


def report_result(report: Report) -> ReportResult:
    breakdown, rate = report.breakdown, report.weekly_rate
    savings = []
    for saving in report.savings:
        savings.append(PossibleSaving(**vars(_spend(saving.saved, rate)), change=saving.change))
    return ReportResult(
        days=report.days,
        totals=Totals(
            **vars(_spend(breakdown.total, rate)), responses=breakdown.responses, **breakdown.tokens
        ),
        by_kind=_table(breakdown.by["kind"], rate),
        by_project=_table(breakdown.by["project"], rate),
        by_model=_table(breakdown.by["model"], rate),
        by_day=_table(breakdown.by["day"], rate),
        by_role=_table(breakdown.by["role"], rate),
        by_session=_sessions(report),
        by_window=_windows(report),
        cut_offs=[_cut_off(cut_off) for cut_off in report.cut_offs],
        locked_out_hours=round(report.locked_out_seconds / HOUR, 2),
        weeks=_ended_weeks(report),
        extra_usage_usd=report.extra_usage_usd,
        own_cost=OwnCost(**vars(_spend(report.own_cost, rate)), turns=report.own_turns),
        advice=[_advice(saving, rate) for saving in report.advice],
        return_cost=_spend(return_cost(report.audit), rate),
        audit=_audit(report.audit, rate),
        savings=savings,
        billed_usd=report.billed_usd,
        apart=report.apart,
        guessed_prices=report.guessed_prices,
    )


def _sessions(report: Report) -> dict[str, SessionSpend]:
    sessions = {}
    for session, cost in report.breakdown.by["session"].items():
        sessions[session] = SessionSpend(
            **vars(_spend(cost, report.weekly_rate)),
            folder=report.folders.get(session, ""),
            started_at=round(report.breakdown.started_at[session]),
        )
    return sessions


def _windows(report: Report) -> list[WindowSpend]:
    windows = []
    for window, cost in report.windows:
        spend = WindowSpend(
            **vars(_spend(cost, report.weekly_rate)),
            started_at=round(window.started_at),
            resets_at=round(window.resets_at),
            used=window.used,
        )
        windows.append(spend)
    return windows


def _cut_off(cut_off: CutOff) -> LimitReached:
    return LimitReached(
        window=cut_off.window, at=round(cut_off.at), until=round(cut_off.until), sessions=cut_off.sessions
    )


def _ended_weeks(report: Report) -> list[EndedWeek]:
    weeks = []
    for week in report.weeks:
        if week.has_ended:
            outcome = week.outcome
            weeks.append(
                EndedWeek(resets_at=round(outcome.resets_at), used=outcome.used, expired=week.expired)
            )
    return weeks


def _advice(saving: Saving, weekly_rate: float | None) -> Advice:
    cases = []
    for case in saving.cases:
        described = AdviceCase(
            **vars(_spend(case.saved, weekly_rate)),
            session=case.session,
            agent_type=case.agent_type,
            at=round(case.at) or None,
            agents=case.agents or None,
        )
        cases.append(described)
    return Advice(**vars(_spend(saving.saved, weekly_rate)), change=saving.change, cases=cases)


def _spend(cost: Cost, weekly_rate: float | None) -> Spend:
    if weekly_rate is None:
        return Spend(usd=cost.usd, weekly_percent=None)
    return Spend(usd=cost.usd, weekly_percent=weekly_rate * cost.load)


def _table(rows: dict[str, Cost], weekly_rate: float | None) -> dict[str, Spend]:
    return {name: _spend(cost, weekly_rate) for name, cost in rows.items()}


def _audit(audit: Audit, weekly_rate: float | None) -> CacheAudit:
    start_ups = {}
    for gap, starts in audit.start_ups.items():
        start_ups[gap] = AgentStartUps(count=starts.count, hits=starts.hits)
    return CacheAudit(
        after=_turn_groups(audit.after(), weekly_rate),
        switches_to=_turn_groups(audit.switches_to(), weekly_rate),
        subagent_calls=audit.calls,
        subagent_calls_without_model=audit.calls_without_model,
        subagent_start_ups=start_ups,
    )


def _turn_groups(groups: dict[str, TurnGroup], weekly_rate: float | None) -> dict[str, AuditedTurns]:
    audited = {}
    for name, turns in groups.items():
        audited[name] = AuditedTurns(
            **vars(_spend(turns.cost, weekly_rate)),
            count=turns.count,
            median_rewritten=turns.median_rewritten,
            rewriting_usd=turns.rewriting.usd,
        )
    return audited
