"""`report --html`, as markup. tests/e2e/test_page.py has it in a browser."""

from html import unescape
from xml.etree import ElementTree

import pytest

from tests.months import HOSTILE, live_through
from tests.world import DAY, START, reply_row


def charts(page):
    """The body is well-formed XML too."""
    return ElementTree.fromstring(page[page.index("<body>") : page.index("</html>")])


def test_the_charts_show_what_json_has(world):
    live_through(world, 16)
    report, body = world.json("report"), charts(world.text("report", "--html"))
    assert len(body.findall(".//line[@class='cut_off']")) == len(report["cut_offs"]) > 0
    assert len(body.findall(".//figure")) == len(report["weeks"]) + 1
    assert len(body.findall(".//circle")) == world.json("history")["score"]["tasks"]
    heights = {}
    for bar in body.findall(".//rect"):
        day = bar.find("title").text.split()[0]
        heights[day] = heights.get(day, 0) + float(bar.get("height").rstrip("%"))
    scale = report["totals"]["usd"] / sum(heights.values())
    for day, spend in report["by_day"].items():
        assert heights[day] * scale == pytest.approx(spend["usd"], rel=0.01)


def test_names_stay_text(world):
    live_through(world, 2, projects=[f"/{HOSTILE}"], tasks=[HOSTILE])
    page = world.text("report", "--html")
    assert "<img" not in page
    assert HOSTILE in unescape(page)


def test_japanese_is_written_in_ascii(world, monkeypatch):
    monkeypatch.setenv("LANG", "ja_JP.UTF-8")
    page = world.text("report", "--html")
    assert page.isascii()
    assert '<html lang="ja">' in page
    assert "この期間の利用はありません" in unescape(page)


def test_a_long_period_has_a_bar_for_each_week(world):
    world.write(*(reply_row(str(age), START - age * DAY) for age in range(140)))
    assert len(charts(world.text("report", "--html", "--all")).findall(".//rect")) in (20, 21)
