"""One week against its pace line, with its cut-offs."""

from xml.etree.ElementTree import Element

from claude_task.model.limits.cut_offs import CutOff
from claude_task.model.limits.limit import FIVE_HOURS, FULL, WEEK
from claude_task.model.limits.weeks import PATH_STEP
from claude_task.reports.plans import PlanWeek
from claude_task.view.findings import day, moment, window_name
from claude_task.view.page.dates import day_name
from claude_task.view.page.markup import chart, percent, tag, tooltip
from claude_task.view.text import say

type Point = tuple[float, float]  # the share of the week that has passed, and the level then


def week_figure(week: PlanWeek, now: float) -> Element:
    end = week.outcome.resets_at
    marks = [tag("line", css="pace", x1=0, y1="100%", x2="100%", y2=0), _curve(_points(week, now))]
    marks += _cut_off_marks(week.cut_offs, end, now)

    level = f"{week.outcome.used:g}%"
    remarks = _ran_out(week, now)
    if not week.has_ended:
        level = say("page.week.open", percent=level)
    elif not week.outcome.seen_to_end:
        level = say("page.week.partly_seen", percent=level)
        remarks.append(tag("p", text=say("page.week.partly_seen.why")))
    return _figure(end, now, level, marks, remarks)


def unseen_figure(end: float, cut_offs: list[CutOff], now: float) -> Element:
    """It has no reading, but the transcripts may still show its cut-offs. `cut_offs` are the account's."""
    own = [cut_off for cut_off in cut_offs if end - WEEK.seconds <= cut_off.at < end]
    marks = _cut_off_marks(own, end, now)
    figure = _figure(end, now, say("page.week.unseen"), marks, _stopped(own, now))
    figure.set("class", "unseen")
    return figure


def _figure(end: float, now: float, level: str, marks: list[Element], remarks: list[Element]) -> Element:
    name = say("page.week.ended" if end <= now else "page.week.ends", day=day(end, now))
    caption = tag("figcaption", tag("span", text=name), tag("b", text=level), *remarks)
    return tag("figure", chart(f"{name}: {level}", "week", *marks), caption)


def _ran_out(week: PlanWeek, now: float) -> list[Element]:
    """Where extra usage carried the work on there is no cut-off, and the path tells it to some hours."""
    stopped = _stopped(week.cut_offs, now)
    if stopped:
        return stopped
    start = week.outcome.resets_at - WEEK.seconds
    for step, level in enumerate(week.outcome.path, start=1):
        if level is not None and level >= FULL:
            by = day_name(min(now, start + step * PATH_STEP - 1), now)
            return [tag("p", text=say("page.week.ran_out_by", day=by), css="ran_out")]
    return []


def _stopped(cut_offs: list[CutOff], now: float) -> list[Element]:
    """One model's weekly limit leaves the week itself open."""
    for cut_off in cut_offs:
        if cut_off.window == WEEK.name:
            return [tag("p", text=say("page.week.ran_out", day=day_name(cut_off.at, now)), css="ran_out")]
    return []


def _cut_off_marks(cut_offs: list[CutOff], end: float, now: float) -> list[Element]:
    marks = []
    for cut_off in cut_offs:
        x = percent(1 - (end - cut_off.at) / WEEK.seconds)
        words = say("page.cut_off", window=window_name(cut_off.window), time=moment(cut_off.at, now))
        css, top = "cut_off short", "75%"
        if cut_off.window != FIVE_HOURS.name:
            css, top = "cut_off weekly", "0"
            length = percent((min(cut_off.until, end) - cut_off.at) / WEEK.seconds)
            marks.append(tag("rect", tooltip(words), css="weekly", x=x, y=0, width=length, height="100%"))
        marks.append(tag("line", tooltip(words), css=css, x1=x, x2=x, y1=top, y2="100%"))
    return marks


def _points(week: PlanWeek, now: float) -> list[Point]:
    start = week.outcome.resets_at - WEEK.seconds
    points: list[Point] = []
    if week.outcome.seen_from_start:
        points.append((0, 0))
    for step, level in enumerate(week.outcome.path, start=1):
        if level is not None and start + step * PATH_STEP < now:
            points.append((step * PATH_STEP / WEEK.seconds, level))
    points.append((min(1, (now - start) / WEEK.seconds), week.outcome.used))
    return _corners(points)


def _corners(points: list[Point]) -> list[Point]:
    """A level stretch needs only its ends, which halves years of weeks."""
    corners: list[Point] = []
    for point in points:
        if len(corners) > 1 and corners[-2][1] == corners[-1][1] == point[1]:
            corners.pop()
        corners.append(point)
    return corners


def _curve(points: list[Point]) -> Element:
    line = " ".join(f"{passed:.3f},{max(0, FULL - level):g}" for passed, level in points)
    floor = f"{points[-1][0]:.3f},{FULL} {points[0][0]:.3f},{FULL}"
    return tag(
        "svg",
        tag("polygon", css="area", points=f"{line} {floor}"),
        tag("polyline", css="used", points=line),
        viewBox=f"0 0 1 {FULL}",
        preserveAspectRatio="none",
    )
