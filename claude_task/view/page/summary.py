"""The top of the page, in words: what happened, and what to do."""

from xml.etree.ElementTree import Element

from claude_task.reports.usage import Report
from claude_task.view import findings
from claude_task.view.page.dates import detail_dates, period
from claude_task.view.page.markup import heading, note, tag, with_commands
from claude_task.view.text import say


def headline(report: Report) -> Element:
    title, *shares = findings.headline(report)
    return tag("header", tag("p", text=title), *[note(line) for line in shares])


def no_usage(report: Report) -> Element:
    header = tag("header", tag("p", text=say("page.empty")))
    if report.since < report.now:
        header.append(note(period(report)))
    return header


def next_steps(report: Report, transcripts: str) -> Element:
    steps = [say("page.next.work"), say("page.next.doctor", path=transcripts), say("page.next.demo")]
    if report.days:
        steps.insert(0, say("page.next.all"))
    listed = tag("ul", *[with_commands("li", step) for step in steps])
    return tag("section", tag("h2", text=say("page.next")), listed)


def happened_section(report: Report) -> Element:
    items = [tag("li", text=line) for line in findings.what_happened(report)]
    return tag("section", heading(say("happened.title"), period(report)), tag("ul", *items))


def advice_section(report: Report) -> Element:
    title = heading(say("advice.title"), detail_dates(report))
    if not report.detail.sums:
        return tag(
            "section", title, note(say("report.no_detail", dates=findings.day(report.now, report.now)))
        )
    if not report.advice:
        return tag("section", title, note(say("advice.none")))
    ranked = tag("ol")
    for advice in findings.advice(report):
        ranked.append(with_commands("li", advice.headline))
        ranked[-1].extend([note(case) for case in advice.cases])
    return tag("section", title, note(say("page.advice")), ranked)
