import re
import shutil
from pathlib import Path

import pytest

from claude_task.commands.cli import COMMANDS
from tests.world import usage

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)], ids=str)
def test_the_command_reference_matches_help(world, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "80")
    assert f"```\n{world.text(*command, '--help')}```" in read("docs/commands.md")


def test_the_worked_estimate_is_real_output(world):
    shown = re.search(r"```console\n(.*?)```", read("docs/how-it-works.md"), re.DOTALL)[1]
    without_times = lambda text: re.sub(r"\d\d:\d\d", "", text).splitlines()  # noqa: E731
    assert set(without_times(shown)) <= set(without_times(world.text("demo")))


def test_the_subagent_estimates_are_current(world):
    shutil.copytree(ROOT / "examples" / "agents", world.claude / "agents")
    rows = re.findall(r"\| (\w+) \| `(--turns.*)` \| \$(.*) \|", read("docs/subagents.md"))
    assert len(rows) == 5
    for model, options, usd in rows:
        world.last["s1"] = world.now, model, usage(read=148_000)
        world.statusline()
        assert f"{world.json('work', '--dry-run', *options.split())['usd']['expected']:.2f}" == usd


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
