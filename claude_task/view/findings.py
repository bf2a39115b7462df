"""What `report` found, in words that the text and the page share."""

import time
from collections import Counter
from pathlib import PureWindowsPath
from typing import NamedTuple

from claude_task.model.cost.load import Cost
from claude_task.model.limits.limit import DAY, FULL, HOUR, WEEK, WINDOWS
from claude_task.reports.savings import Case, Saving
from claude_task.reports.usage import Report
from claude_task.view.numbers import amount, count, dollars, duration
from claude_task.view.text import plain, say, shorten

MOST_CASES = 2
NAME_CELLS = 24
ID_CHARACTERS = 8  # enough to find a session in `claude --resume`, or among the transcripts
LEAST_POINTS_SHOWN = 0.05  # fewer would read as 0%


class Advice(NamedTuple):
    headline: str
    cases: list[str]


def headline(report: Report) -> list[str]:
    total = report.breakdown.total
    period = say("report.all")
    if report.days:
        period = say("report.days", days=report.days)
    responses = f"{report.breakdown.responses:,}"
    lines = [say("report.title", period=period, usd=dollars(total.usd), responses=responses)]
    if report.weekly_rate:
        lines.append(say("report.weeks", percent=share_of_week(report, total)))
    elif total.load:
        lines.append(say("report.no_rate"))
    return lines


def what_happened(report: Report) -> list[str]:
    lines = [_cut_offs(report), *_expired(report)]
    if report.extra_usage_usd:
        lines.append(say("happened.extra", usd=dollars(report.extra_usage_usd)))
    off_plan_usd = round(report.billed_usd - report.extra_usage_usd, 6)
    if off_plan_usd > 0:
        lines.append(say("happened.billed", usd=dollars(off_plan_usd)))
    if report.compacted.times:
        times, cost, saved = report.compacted
        key = "happened.compacted" if saved.usd >= 0 else "happened.compacted_in_vain"
        lines.append(
            say(key, times=count("times", times), cost=_worth(report, cost), saved=_worth(report, saved))
        )
    if report.own_cost.usd:
        turns = count("turns", report.own_turns)
        share = f"{report.own_cost.usd / report.breakdown.total.usd:.1%}"
        lines.append(say("happened.own", turns=turns, amount=_worth(report, report.own_cost), share=share))
    return lines


def caveats(report: Report) -> list[str]:
    lines = []
    if report.apart:
        responses = f"{sum(report.apart.values()):,}"
        lines.append(say("report.apart", responses=responses, models=", ".join(sorted(report.apart))))
    if report.guessed_prices:
        lines.append(say("note.guessed", models=", ".join(report.guessed_prices)))
    return lines


def advice(report: Report) -> list[Advice]:
    return [_advice(report, saving) for saving in report.advice]


def share_of_week(report: Report, cost: Cost) -> str:
    if not report.weekly_rate:
        return ""
    return amount(WEEK, report.weekly_rate * cost.load)


def session_name(report: Report, session: str) -> str:
    started = moment(report.breakdown.started_at[session], report.now)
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
    length = duration(report.locked_out_seconds)
    if report.locked_out_seconds >= HOUR:
        length = say("happened.hours", hours=f"{report.locked_out_seconds / HOUR:,.1f}")
    if len(report.cut_offs) == 1:
        return say("happened.cut_off", window=window_name(last.window), time=at, length=length)
    by_window = Counter(window_name(cut_off.window) for cut_off in report.cut_offs)
    windows = ", ".join(f"{name} ×{times}" for name, times in by_window.most_common())
    return say("happened.cut_offs", count=len(report.cut_offs), windows=windows, time=at, length=length)


def _expired(report: Report) -> list[str]:
    known = [week for week in report.weeks if week.expired is not None]
    points = sum(week.expired or 0 for week in known)
    if points < 1:
        return []
    mean = f"{points / len(known):.0f}%"
    if len(known) == 1:
        return [say("happened.expired.one", percent=mean, day=day(known[0].outcome.resets_at, report.now))]
    return [say("happened.expired", weeks=len(known), mean=mean, total=f"{points / FULL:.1f}")]


def _advice(report: Report, saving: Saving) -> Advice:
    cases = [_case(report, case) for case in saving.cases[:MOST_CASES]]
    if len(saving.cases) > MOST_CASES:
        cases[-1] = say("case.more", case=cases[-1], count=f"{len(saving.cases) - MOST_CASES:,}")
    change = say(f"advice.{saving.change}")
    return Advice(say("advice.line", advice=change, amount=_worth(report, saving.saved)), cases)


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
    if not report.weekly_rate or report.weekly_rate * cost.load < LEAST_POINTS_SHOWN:
        return dollars(cost.usd)
    points = say("happened.points", percent=share_of_week(report, cost))
    if report.billed_usd:
        return f"{points} ({dollars(cost.usd)})"
    return points


def _project(report: Report, session: str) -> str:
    name = PureWindowsPath(report.folders.get(session, "")).name  # it splits at either kind of slash
    return shorten(plain(name), NAME_CELLS) or "?"
