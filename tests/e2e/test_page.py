"""`report --html` in a real browser, at the width of a phone and on paper."""

import json
import re
import shutil
import subprocess
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.months import HOSTILE, live_through

# A headless window cannot be as narrow as a phone, but a frame can.
FRAME = """<link rel="icon" href="data:,"><pre></pre>
<iframe src="/page" width="375" height="9000" style="border: 0" onload="
  const page = this.contentDocument, all = [...page.querySelectorAll('*')];
  for (const fold of page.querySelectorAll('details')) fold.open = true;
  document.querySelector('pre').textContent = JSON.stringify({
    tags: [...new Set(all.map(element => element.localName))],
    right: Math.max(page.documentElement.scrollWidth, ...all.map(one => one.getBoundingClientRect().right)),
    left: Math.min(...all.map(element => element.getBoundingClientRect().left)),
    resources: this.contentWindow.performance.getEntriesByType('resource').length,
  })"></iframe>"""
DOCUMENT = {"html", "head", "meta", "title", "style", "body", "header", "footer", "section", "div", "span"}
PROSE = {"h1", "h2", "h3", "p", "b", "i", "code", "ul", "ol", "li", "details", "summary"}
TABLES = {"table", "caption", "thead", "tbody", "tr", "th", "td"}
CHARTS = {"figure", "figcaption", "svg", "g", "line", "polyline", "polygon", "rect", "circle", "text"}


def browse(page, profile):
    """What the frame measured, and the paths that were requested."""
    # Without its policy, so that the page is shown to be safe by itself.
    documents = {"/": FRAME, "/page": re.sub(r"<meta http-equiv.*?>", "", page)}
    requested = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requested.append(self.path)
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(documents.get(self.path, "").encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        options = ["--headless", "--no-sandbox", "--disable-gpu", f"--user-data-dir={profile}", "--dump-dom"]
        address = f"http://127.0.0.1:{server.server_port}/"
        shown = subprocess.run(["chromium", *options, address], capture_output=True, text=True, timeout=120)
        server.shutdown()
    assert shown.returncode == 0, shown.stderr
    return json.loads(re.search(r"<pre>(.*?)</pre>", shown.stdout)[1]), requested


@pytest.mark.parametrize(("days", "language"), [(0, "en"), (7, "en"), (7, "ja"), (100, "en")])
def test_the_page_fits_a_phone_and_loads_nothing(world, monkeypatch, days, language):
    names = [HOSTILE, "<script>fetch('/hit')</script>", "W" * 200]
    live_through(world, days, projects=[f"/{name}" for name in names], tasks=names)
    monkeypatch.setenv("LANG", language)
    measured, requested = browse(world.text("report", "--html", "--all"), world.root / "browser")
    assert 0 <= measured["left"] < measured["right"] <= 375
    assert {"h1", "section"} <= set(measured["tags"]) <= DOCUMENT | PROSE | TABLES | CHARTS
    assert (requested, measured["resources"]) == (["/", "/page"], 0)


def test_the_browser_would_notice_a_bad_page(tmp_path):
    measured, requested = browse(f"<p style='width: 500px'>{HOSTILE}", tmp_path / "browser")
    assert measured["right"] > 375
    assert "img" in measured["tags"]
    assert "/hit" in requested


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler-utils")
def test_on_paper_the_values_are_open_and_each_heading_is_with_its_chart(world):
    live_through(world, 20)
    page, paper = world.root / "page.html", world.root / "page.pdf"
    page.write_text(world.text("report", "--html"))
    options = ["--headless", "--no-sandbox", "--disable-gpu", f"--user-data-dir={world.root / 'browser'}"]
    subprocess.run(["chromium", *options, f"--print-to-pdf={paper}", page.as_uri()], check=True, timeout=120)
    printed = subprocess.check_output(["pdftotext", "-layout", paper, "-"], text=True)
    for values in ("Percent used by the end of each day", "Cut off at", "by model"):
        assert values in printed
    assert re.search(r"Task +forecast +bad case +actual", printed)
    for parts in (
        ("The weeks", "even pace", "so far"),
        ("Spend by day and model", "$0"),
        ("Forecast against actual", "past its bad case", "forecast →"),
    ):
        assert any(all(part in sheet for part in parts) for sheet in printed.split("\f")), parts
