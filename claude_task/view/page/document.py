"""Puts the page together."""

import time
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from claude_task.model.task.outcome import Outcome
from claude_task.reports.usage import Report
from claude_task.view import findings
from claude_task.view.page.days import days_section
from claude_task.view.page.forecasts import forecasts_section
from claude_task.view.page.markup import note, tag, with_commands
from claude_task.view.page.spend import spend_section
from claude_task.view.page.summary import advice_section, happened_section, headline, next_steps, no_usage
from claude_task.view.page.totals import totals_section
from claude_task.view.page.weeks import weeks_section
from claude_task.view.text import say

POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def as_html(report: Report, settled: list[Outcome], transcripts: str, full: bool, is_sample: bool) -> str:
    """In ASCII, so that it survives a shell that re-encodes what it redirects, as PowerShell does."""
    body = tag("body", tag("h1", text=say("page.title")))
    if is_sample:
        body.append(with_commands("p", say("page.sample"), css="sample"))
    if report.breakdown.responses:
        body.extend(_sections(report, settled, full))
    else:
        body.extend([no_usage(report), next_steps(report, transcripts)])
        if report.plans:  # a lock-out may be why there was no usage
            body.extend([happened_section(report), weeks_section(report, full)])
        if settled:
            body.append(forecasts_section(report, settled, full))
    made = say("page.made", time=time.strftime("%Y-%m-%d %H:%M", time.localtime(report.now)))
    body.append(tag("footer", *[note(line) for line in [*findings.caveats(report), made]]))
    page = tag("html", _head(), body, lang=say("page.language"))
    markup = "<!DOCTYPE html>\n" + tostring(page, encoding="unicode", method="html")
    return markup.encode("ascii", "xmlcharrefreplace").decode()


def _sections(report: Report, settled: list[Outcome], full: bool) -> list[Element]:
    return [
        headline(report),
        tag("div", happened_section(report), advice_section(report), css="columns"),
        weeks_section(report, full),
        spend_section(report, full),
        forecasts_section(report, settled, full),
        totals_section(report, full),
        days_section(report, settled, full),
    ]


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
