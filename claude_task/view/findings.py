"""What `report` found, in words that the text and the page share."""

import ntpath
import time
from collections import Counter
from typing import NamedTuple

from claude_task.model.cost.cost import Cost
from claude_task.model.limits.cut_offs import locked_out_seconds
from claude_task.model.limits.limit import DAY, FULL, HOUR, WEEK, WINDOWS
from claude_task.reports.advice import LEAST_POINTS_SHOWN
from claude_task.reports.plans import Plan
from claude_task.reports.savings import Case, Saving
from claude_task.reports.usage import Report
from claude_task.view.numbers import amount, count, dollars, duration
from claude_task.view.text import plain, say, shorten

NEARLY_A_WEEK = 6 * DAY  # from the first morning of one to its last
MOST_CASES = 2
MOST_WEEKS_NAMED = 4
NAME_CELLS = 24
ID_CHARACTERS = 8  # enough to find a session in `claude --resume`, or among the transcripts


class Advice(NamedTuple):
    headline: str
    cases: list[str]


def headline(report: Report) -> list[str]:
    period = say("report.all")
    if report.days:
        period = say("report.days", days=count("days", report.days))
    period = f"{period} ({dates(report.since, report.now, report.now)})"
    responses = count("responses", report.breakdown.responses)
    lines = [say("report.title", period=period, usd=dollars(report.breakdown.total.usd), responses=responses)]
    for plan in report.plans:
        cost = report.breakdown.by["purse"].get(plan.account)
        if cost is None:
            continue
        share = share_of_week(report, cost)
        line = say("report.weeks", percent=share) if share else say("report.no_rate")
        if len(report.plans) > 1:
            line = say(
                "report.of_account", account=account_name(report, plan), usd=dollars(cost.usd), line=line
            )
        lines.append(line)
    return lines


def what_happened(report: Report) -> list[str]:
    lines = [_cut_offs(report)]
    for plan in report.plans:
        for line in [*_locked_out(report, plan), *_expired(plan, report.now), *_unseen(plan, report.now)]:
            lines.append(line if len(report.plans) == 1 else f"{account_name(report, plan)}: {line}")
    extra_usage_usd = report.breakdown.extra_usage_usd
    if extra_usage_usd:
        lines.append(say("happened.extra", usd=dollars(extra_usage_usd)))
    off_plan_usd = round(report.billed_usd - extra_usage_usd, 6)
    if off_plan_usd > 0:
        lines.append(say("happened.billed", usd=dollars(off_plan_usd)))
    detail = report.detail
    if detail.compacted.times:
        times, cost, saved = detail.compacted
        key = "happened.compacted" if saved.usd >= 0 else "happened.compacted_in_vain"
        worths = {"cost": _worth(report, cost), "saved": _worth(report, saved)}
        lines.append(say(key, times=count("times", times), **worths))
    if detail.own_cost.usd:
        turns = count("turns", detail.own_turns)
        share = f"{detail.own_cost.usd / detail.total.usd:.1%}"
        lines.append(say("happened.own", turns=turns, amount=_worth(report, detail.own_cost), share=share))
    return lines


def dates(start: float, end: float, now: float) -> str:
    if day(start, now) == day(end, now):
        return day(start, now)
    return say("report.dates", start=day(start, now), end=day(end, now))


def account_name(report: Report, plan: Plan) -> str:
    """No payload names an account, so its user knows it by when its week resets."""
    name = say("report.account", n=report.plans.index(plan) + 1)
    if not plan.weeks:
        return name
    reset = time.localtime(plan.weeks[-1].outcome.resets_at)
    return say(
        "report.account.resets",
        account=name,
        day=say(f"day.{reset.tm_wday}"),
        time=time.strftime("%H:%M", reset),
    )


def caveats(report: Report) -> list[str]:
    lines = []
    if report.kept and report.kept[0].start > report.since + DAY:
        lines.append(say("report.spend_since", day=day(report.kept[0].start, report.now)))
    if report.breakdown.total.usd > report.detail.total.usd + 0.005:
        key = "report.detail_since" if report.detail.sums else "report.no_detail"
        lines.append(say(key, dates=dates(report.detail.since, report.now, report.now)))
    if report.apart:
        responses = count("responses", sum(report.apart.values()))
        lines.append(say("report.apart", responses=responses, models=", ".join(sorted(report.apart))))
    if report.guessed_prices:
        lines.append(say("note.guessed", models=", ".join(report.guessed_prices)))
    return lines


def advice(report: Report) -> list[Advice]:
    return [_advice(report, saving) for saving in report.advice]


def share_of_week(report: Report, cost: Cost) -> str:
    points = report.points(cost)
    return "" if points is None else amount(WEEK, points)


def session_name(report: Report, session: str) -> str:
    started = moment(report.detail.started_at[session], report.now)
    return f"{plain(session[:ID_CHARACTERS])} {started} {_project(report, session)}"


def window_name(window: str) -> str:
    if window in WINDOWS:
        return WINDOWS[window].label
    return plain(window.replace(WEEK.name, WEEK.label).replace("_", " "))


def day(at: float, now: float) -> str:
    if now - at > 300 * DAY:  # so long ago that the month alone could mislead
        return time.strftime("%Y-%m-%d", time.localtime(at))
    return time.strftime("%m-%d", time.localtime(at))


def moment(at: float, now: float) -> str:
    return day(at, now) + time.strftime(" %H:%M", time.localtime(at))


def _cut_offs(report: Report) -> str:
    if not report.cut_offs:
        return say("happened.no_cut_off")
    last = report.cut_offs[-1]
    at = moment(last.at, report.now)
    length = _hours(report.locked_out_seconds)
    if len(report.cut_offs) == 1:
        return say("happened.cut_off", window=window_name(last.window), time=at, length=length)
    by_window = Counter(window_name(cut_off.window) for cut_off in report.cut_offs)
    windows = ", ".join(f"{name} ×{times}" for name, times in by_window.most_common())
    return say("happened.cut_offs", count=len(report.cut_offs), windows=windows, time=at, length=length)


def _hours(seconds: float) -> str:
    if seconds < HOUR:
        return duration(seconds)
    return say("happened.hours", hours=f"{seconds / HOUR:,.1f}")


def _locked_out(report: Report, plan: Plan) -> list[str]:
    """The whole is a sum over the accounts, which may be locked out at the same time."""
    if not plan.cut_offs or len(report.plans) == 1:
        return []
    seconds = locked_out_seconds(plan.cut_offs, report.since, report.now)
    return [say("happened.locked_out", length=_hours(seconds))]


def _expired(plan: Plan, now: float) -> list[str]:
    known = [week for week in plan.weeks if week.expired is not None]
    points = sum(week.expired or 0 for week in known)
    if points < 1:
        return []
    mean = f"{points / len(known):.0f}%"
    ends = dates(known[0].outcome.resets_at, known[-1].outcome.resets_at, now)
    if len(known) == 1:
        return [say("happened.expired.one", percent=mean, day=ends)]
    return [say("happened.expired", weeks=len(known), dates=ends, mean=mean, total=f"{points / FULL:.1f}")]


def _unseen(plan: Plan, now: float) -> list[str]:
    ends = plan.unseen + [
        week.outcome.resets_at for week in plan.weeks if week.has_ended and week.expired is None
    ]
    named = [day(end, now) for end in sorted(ends)]
    if len(named) > MOST_WEEKS_NAMED:
        return [say("happened.unseen.many", weeks=len(named), dates=dates(min(ends), max(ends), now))]
    if len(named) == 1:
        return [say("happened.unseen.one", day=named[0])]
    return [say("happened.unseen", days=say("comma").join(named))] if named else []


def _advice(report: Report, saving: Saving) -> Advice:
    cases = [_case(report, case) for case in saving.cases[:MOST_CASES]]
    if len(saving.cases) > MOST_CASES:
        cases[-1] = say("case.more", case=cases[-1], count=f"{len(saving.cases) - MOST_CASES:,}")
    weekly = _worth(report, saving.saved.times(1 / report.weeks_of_detail))
    key = "advice.line" if report.now - report.detail.since >= NEARLY_A_WEEK else "advice.line.so_far"
    return Advice(say(key, advice=say(f"advice.{saving.change}"), amount=weekly), cases)


def _case(report: Report, case: Case) -> str:
    worth = _worth(report, case.saved)
    if case.session is None:
        agent_type = shorten(case.agent_type or say("case.untyped"), 2 * NAME_CELLS)
        return say("case.agents", type=agent_type, count=f"{case.agents:,}", amount=worth)
    if case.at:
        project = _project(report, case.session)
        return say("case.prompt", time=moment(case.at, report.now), project=project, amount=worth)
    session = session_name(report, case.session)
    return say("case.session", session=session, amount=worth)


def _worth(report: Report, cost: Cost) -> str:
    """In points where they are known, since a plan's dollars are never paid. Money that was, is named too."""
    if (report.points(cost) or 0) < LEAST_POINTS_SHOWN:
        return dollars(cost.usd)
    points = say("happened.points", percent=share_of_week(report, cost))
    if report.billed_usd:
        return f"{points} ({dollars(cost.usd)})"
    return points


def _project(report: Report, session: str) -> str:
    name = ntpath.basename(report.detail.folders.get(session, ""))  # it splits at either kind of slash
    return shorten(plain(name), NAME_CELLS) or "?"
