import re
import shutil
from pathlib import Path

import pytest

from claude_task.commands.cli import COMMANDS
from tests.world import usage

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)], ids=str)
def test_the_command_reference_matches_help(world, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "80")
    assert f"```\n{world.text(*command, '--help')}```" in read("docs/reference/commands.md")


@pytest.mark.parametrize("page", ["README.md", "docs/guide.md", "docs/method.md"])
def test_what_is_shown_is_real_output(world, page):
    def lines(text):
        timeless = re.sub(r"\d\d[:-]\d\d", "", text)
        return {line.removeprefix("claude-task: ").rstrip() for line in timeless.splitlines()}

    blocks = re.findall(r"```(?:console|text)\n(.*?)```", read(page), re.DOTALL)
    assert blocks
    assert lines("".join(blocks)) <= lines(world.text("demo"))


def test_the_subagent_estimates_are_current(world):
    shutil.copytree(ROOT / "examples" / "agents", world.claude / "agents")
    rows = re.findall(r"\| (\w+) \| `(--turns.*)` \| \$(.*) \|", read("docs/guide.md"))
    assert len(rows) == 5
    for model, options, usd in rows:
        world.last["s1"] = world.now, model, usage(read=148_000)
        world.statusline()
        assert f"{world.json('work', '--dry-run', *options.split())['usd']['expected']:.2f}" == usd


def anchors_in(page):
    prose = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r'(?:\]\(|src=")(?!http)([^)"]+)', page.read_text(encoding="utf-8")):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_in(target), link
