"""The result of `report`."""

from operator import itemgetter

from claude_task.model.cost.cost import Cost
from claude_task.model.limits.limit import HOUR
from claude_task.reports.audit import TurnGroup, return_cost
from claude_task.reports.plans import Plan
from claude_task.reports.savings import Saving
from claude_task.reports.usage import Report
from claude_task.view.results import Json

MOST_SAVINGS = 3
TABLES = ("kind", "project", "model", "day", "role")


def report_result(report: Report) -> Json:
    breakdown = report.breakdown
    totals = _spend(report, breakdown.total, responses=breakdown.responses, **breakdown.tokens)
    result: Json = {"days": report.days, "since": round(report.since), "totals": totals}
    for table in TABLES:
        result[f"by_{table}"] = {name: _spend(report, cost) for name, cost in breakdown.by[table].items()}
    return result | {
        "detail_since": round(report.detail.since),
        "by_account": [_account(report, plan) for plan in report.plans],
        "by_session": _sessions(report),
        "by_window": _windows(report),
        "cut_offs": [
            cut._replace(at=round(cut.at), until=round(cut.until))._asdict() for cut in report.cut_offs
        ],
        "locked_out_hours": round(report.locked_out_seconds / HOUR, 2),
        "weeks": _ended_weeks(report),
        "extra_usage_usd": breakdown.extra_usage_usd,
        "own_cost": _spend(report, report.detail.own_cost, turns=report.detail.own_turns),
        "compactions": _compactions(report),
        "advice": [_advice(report, saving) for saving in report.advice],
        "return_cost": _spend(report, return_cost(report.detail.audit)),
        "audit": _audit(report),
        "savings": [
            _spend(report, saving.saved, change=saving.change)
            for saving in report.detail.savings[:MOST_SAVINGS]
        ],
        "billed_usd": report.billed_usd,
        "apart": report.apart,
        "guessed_prices": report.guessed_prices,
    }


def _spend(report: Report, cost: Cost, **details: object) -> Json:
    return {
        "usd": cost.usd,
        "weekly_percent": report.points(cost),
        **details,
    }


def _compactions(report: Report) -> Json:
    times, cost, saved = report.detail.compacted
    return {"count": times, "cost": _spend(report, cost), "estimated_saving": _spend(report, saved)}


def _sessions(report: Report) -> Json:
    sessions = {}
    for session, cost in report.detail.sessions.items():
        started_at = round(report.detail.started_at[session])
        sessions[session] = _spend(
            report, cost, folder=report.detail.folders.get(session, ""), started_at=started_at
        )
    return sessions


def _windows(report: Report) -> list[Json]:
    windows = []
    for window, cost in report.detail.windows:
        times = {"started_at": round(window.started_at), "resets_at": round(window.resets_at)}
        windows.append(_spend(report, cost, **times, used=window.used))
    return windows


def _account(report: Report, plan: Plan) -> Json:
    cost = report.breakdown.by["purse"].get(plan.account, Cost())
    return _spend(report, cost, account=plan.account, unseen_weeks=[round(end) for end in plan.unseen])


def _ended_weeks(report: Report) -> list[Json]:
    weeks: list[Json] = []
    for plan in report.plans:
        for week in plan.weeks:
            if week.has_ended:
                ended = {"resets_at": round(week.outcome.resets_at), "used": week.outcome.used}
                weeks.append(ended | {"expired": week.expired, "account": plan.account})
    return sorted(weeks, key=itemgetter("resets_at"))


def _advice(report: Report, saving: Saving) -> Json:
    cases = []
    for case in saving.cases:
        spend = _spend(report, case.saved, session=case.session, agent_type=case.agent_type)
        cases.append(spend | {"at": round(case.at) or None, "agents": case.agents or None})
    return _spend(report, saving.saved, change=saving.change, cases=cases)


def _audit(report: Report) -> Json:
    audit = report.detail.audit
    start_ups = {gap: {"count": starts.count, "hits": starts.hits} for gap, starts in audit.start_ups.items()}
    return {
        "after": {name: _turns(report, turns) for name, turns in audit.after().items()},
        "switches_to": {name: _turns(report, turns) for name, turns in audit.switches_to().items()},
        "subagent_calls": audit.calls,
        "subagent_calls_without_model": audit.calls_without_model,
        "subagent_start_ups": start_ups,
    }


def _turns(report: Report, turns: TurnGroup) -> Json:
    spend = _spend(report, turns.cost, count=turns.count)
    return spend | {"median_rewritten": turns.median_rewritten, "rewriting_usd": turns.rewriting.usd}
