"""Where the whole period's spend went."""

from xml.etree.ElementTree import Element

from claude_task.reports.usage import Report
from claude_task.view.page.dates import detail_dates, spend_dates
from claude_task.view.page.markup import heading, tag
from claude_task.view.page.tables import cost_table
from claude_task.view.spend_tables import MAIN_TABLES, rows_of
from claude_task.view.text import say

NEED_TRANSCRIPTS = ("session", "window")


def totals_section(report: Report, full: bool) -> Element:
    tables = tag("div", css="columns")
    for dimension in MAIN_TABLES:
        rows = rows_of(report, dimension)
        if rows:
            own_dates = detail_dates(report) if dimension in NEED_TRANSCRIPTS else spend_dates(report)
            caption = own_dates if own_dates != spend_dates(report) else ""
            tables.append(cost_table(report, dimension, rows, full, caption))
    return tag("section", heading(say("page.tables"), spend_dates(report)), tables)
