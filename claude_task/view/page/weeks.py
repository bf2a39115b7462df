"""Each account's weeks, named as in the text by the day they ended."""

from xml.etree.ElementTree import Element

from claude_task.model.limits.cut_offs import CutOff
from claude_task.model.limits.limit import DAY, WEEK
from claude_task.model.limits.weeks import PATH_STEP
from claude_task.reports.plans import Plan, PlanWeek
from claude_task.reports.usage import Report
from claude_task.view.findings import account_name, dates, day, moment, window_name
from claude_task.view.page.dates import period
from claude_task.view.page.markup import fold, heading, legend, note, tag, together
from claude_task.view.page.tables import split, table
from claude_task.view.page.week_chart import unseen_figure, week_figure
from claude_task.view.text import say

MOST_LARGE_WEEKS = 10
MOST_IN_SIGHT = 28
DAYS = round(WEEK.seconds / DAY)
STEPS_IN_A_DAY = round(DAY / PATH_STEP)


def weeks_section(report: Report, full: bool) -> Element:
    ends = [*_ends(plan) for plan in report.plans]
    covered = period(report)
    if ends:  # the first week is shown whole, though the period may begin within it
        covered = dates(min(ends) - WEEK.seconds, report.now, report.now)
    title = heading(say("page.weeks"), covered)
    if not report.plans:
        return tag("section", title, note(say("page.weeks.none")))
    accounts = [_account(report, plan, full) for plan in report.plans]
    accounts[0][0].insert(0, title)  # to be printed with the first charts
    return tag("section", *accounts)


def _ends(plan: Plan) -> list[float]:
    return plan.unseen + [week.outcome.resets_at for week in plan.weeks]


def _account(report: Report, plan: Plan, full: bool) -> Element:
    top = together()
    account = tag("div", top, css="account")
    if len(report.plans) > 1:
        top.append(tag("h3", text=account_name(report, plan)))
    figures = _figures(plan, report.now)
    css = "weeks large" if len(figures) <= MOST_LARGE_WEEKS else "weeks small"
    latest, earlier = split(figures[::-1], MOST_IN_SIGHT)
    if latest:
        # Each account has the legend, since they may be printed on different sheets.
        top.append(legend({name: say(f"page.key.{name}") for name in ("used", "pace", "weekly", "short")}))
        top.append(tag("div", *reversed(latest), css=css))
    else:
        top.append(note(say("page.weeks.none")))
    if earlier:
        summary = [say("page.weeks.earlier", n=len(earlier))]
        account.append(fold(summary, tag("div", *reversed(earlier), css=css), css="others", is_open=full))
    tables = _values(plan, report.now)
    if tables:
        account.append(fold([say("page.weeks.values")], *tables, css="values", is_open=full))
    return account


def _figures(plan: Plan, now: float) -> list[Element]:
    by_end = {end: unseen_figure(end, plan.cut_offs, now) for end in plan.unseen}
    by_end |= {week.outcome.resets_at: week_figure(week, now) for week in plan.weeks}
    return [by_end[end] for end in sorted(by_end)]


def _values(plan: Plan, now: float) -> list[Element]:
    tables = []
    if plan.weeks:
        titles = [say("page.weeks.end"), *map(str, range(1, DAYS + 1))]
        rows = [[day(week.outcome.resets_at, now), *_levels(week, now)] for week in plan.weeks]
        tables.append(table(titles, rows, css="levels", caption=say("page.weeks.levels")))
    rows = [[moment(one.at, now), window_name(one.window), moment(one.until, now)] for one in _cut_offs(plan)]
    if rows:
        tables.append(table(say("page.cut_offs").split("|"), rows, css="times"))
    return tables


def _levels(week: PlanWeek, now: float) -> list[str]:
    """A dash for a day before the first reading, and for one that has not begun."""
    start = week.outcome.resets_at - WEEK.seconds
    cells = ["-"] * DAYS
    for number, level in enumerate(week.outcome.path[STEPS_IN_A_DAY - 1 :: STEPS_IN_A_DAY][:DAYS]):
        if level is not None and start + number * DAY <= now:
            cells[number] = f"{level:g}"
    return cells


def _cut_offs(plan: Plan) -> list[CutOff]:
    """The period's, and any before it that the first week's chart shows."""
    earlier = [one for week in plan.weeks[:1] for one in week.cut_offs if one not in plan.cut_offs]
    return sorted(earlier + plan.cut_offs, key=lambda cut_off: cut_off.at)
