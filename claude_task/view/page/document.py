"""Puts the page together."""

import time
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from claude_task.model.cost.load import Cost
from claude_task.model.task.outcome import Outcome
from claude_task.reports.usage import Report
from claude_task.view import findings
from claude_task.view.numbers import dollars
from claude_task.view.page.forecasts import forecasts_section
from claude_task.view.page.markup import note, table, tag
from claude_task.view.page.spend import spend_section
from claude_task.view.page.weeks import weeks_section
from claude_task.view.spend_tables import MAIN_TABLES, rows_of
from claude_task.view.text import say

MOST_ROWS = 6
POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def as_html(report: Report, settled: list[Outcome]) -> str:
    """In ASCII, so that it survives a shell that re-encodes what it redirects, as PowerShell does."""
    body = tag("body", tag("h1", text=say("page.title")))
    if report.breakdown.responses:
        body.append(_headline(report))
        body.append(tag("div", _what_happened(report), _advice(report), css="columns"))
        body.append(weeks_section([week for plan in report.plans for week in plan.weeks], report.now))
        body.extend([spend_section(report), forecasts_section(settled), _tables(report)])
    else:  # the weeks and the tasks outlive the transcripts
        body.extend([tag("p", text=say("page.empty")), _what_happened(report)])
        body.extend(
            [
                weeks_section([week for plan in report.plans for week in plan.weeks], report.now),
                forecasts_section(settled),
            ]
        )
    made = say("page.made", time=time.strftime("%Y-%m-%d %H:%M", time.localtime(report.now)))
    body.append(tag("footer", *[note(line) for line in [*findings.caveats(report), made]]))
    page = tag("html", _head(), body, lang=say("page.language"))
    markup = "<!DOCTYPE html>\n" + tostring(page, encoding="unicode", method="html")
    return markup.encode("ascii", "xmlcharrefreplace").decode()


def _head() -> Element:
    style = Element("style")
    style.text = Path(__file__).with_name("style.css").read_text(encoding="ascii")
    return tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=POLICY),
        Element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", text=say("page.title")),
        style,
    )


def _headline(report: Report) -> Element:
    title, *share = findings.headline(report)
    return tag("header", tag("p", text=title), *[note(line) for line in share])


def _what_happened(report: Report) -> Element:
    items = [tag("li", text=line) for line in findings.what_happened(report)]
    return tag("section", tag("h2", text=say("happened.title")), tag("ul", *items))


def _advice(report: Report) -> Element:
    title = tag("h2", text=say("advice.title"))
    if not report.advice:
        return tag("section", title, note(say("advice.none")))
    ranked = tag("ol")
    for advice in findings.advice(report):
        ranked.append(tag("li", *[note(case) for case in advice.cases], text=advice.headline))
    return tag("section", title, ranked)


def _tables(report: Report) -> Element:
    tables = tag("div", css="columns")
    for dimension in MAIN_TABLES:
        heading = [say(f"report.by.{dimension}"), say("report.cost"), ""]
        if report.points(Cost()) is not None:
            heading[-1] = say("report.week")
        cells = []
        for row in rows_of(report, dimension, MOST_ROWS):
            cells.append([row.label, dollars(row.cost.usd), findings.share_of_week(report, row.cost)])
        if cells:
            tables.append(table(heading, cells))
    return tag("section", tag("h2", text=say("page.tables")), tables)
