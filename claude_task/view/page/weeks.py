"""Each week against its pace line, with its cut-offs."""

from xml.etree.ElementTree import Element

from claude_task.model.limits.limit import FULL, WEEK
from claude_task.model.limits.weeks import PATH_STEP
from claude_task.reports.plans import PlanWeek
from claude_task.view.findings import day, moment, window_name
from claude_task.view.page.markup import chart, legend, note, percent, tag, tooltip
from claude_task.view.text import say

MOST_LARGE_WEEKS = 10

Point = tuple[float, float]  # the share of the week that has passed, and the level then


def weeks_section(weeks: list[PlanWeek], now: float) -> Element:
    title = tag("h2", text=say("page.weeks"))
    if not weeks:
        return tag("section", title, note(say("page.weeks.none")))
    size = "large"
    if len(weeks) > MOST_LARGE_WEEKS:
        size = "small"
    keys = legend({name: say(f"page.key.{name}") for name in ("used", "pace", "cut_off")})
    figures = [_figure(week, now) for week in weeks]
    return tag("section", title, keys, tag("div", *figures, css=f"weeks {size}"))


def _figure(week: PlanWeek, now: float) -> Element:
    start = week.outcome.resets_at - WEEK.seconds
    points = _points(week, start, now)
    marks = [tag("line", css="pace", x1=0, y1="100%", x2="100%", y2=0), _curve(points)]
    for cut_off in week.cut_offs:
        across = percent((cut_off.at - start) / WEEK.seconds)
        words = say("page.cut_off", window=window_name(cut_off.window), time=moment(cut_off.at, now))
        marks.append(tag("line", tooltip(words), css="cut_off", x1=across, x2=across, y1=0, y2="100%"))

    level = f"{week.outcome.used:g}%"
    if not week.has_ended:
        level = say("page.week.open", percent=level)
    elif not week.outcome.seen_to_end:
        level = say("page.week.unseen", percent=level)
    caption = tag("figcaption", tag("span", text=day(start, now)), tag("b", text=level))
    return tag("figure", chart(f"{day(start, now)}: {level}", "week", *marks), caption)


def _points(week: PlanWeek, start: float, now: float) -> list[Point]:
    points: list[Point] = []
    if week.outcome.seen_from_start:
        points.append((0, 0))
    for step, level in enumerate(week.outcome.path, start=1):
        if level is not None and start + step * PATH_STEP < now:
            points.append((step * PATH_STEP / WEEK.seconds, level))
    points.append((min(1, (now - start) / WEEK.seconds), week.outcome.used))
    return points


def _curve(points: list[Point]) -> Element:
    line = " ".join(f"{passed:.3f},{FULL - level:g}" for passed, level in points)
    floor = f"{points[-1][0]:.3f},{FULL} {points[0][0]:.3f},{FULL}"
    return tag(
        "svg",
        tag("polygon", css="area", points=f"{line} {floor}"),
        tag("polyline", css="used", points=line),
        viewBox=f"0 0 1 {FULL}",
        preserveAspectRatio="none",
    )
