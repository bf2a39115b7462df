"""The plugin's own tests, in tests/plugin, which only the client can run."""

import re
import shutil
from pathlib import Path

import pytest

REPO = Path(__file__).parents[2]
TESTS = REPO / "tests" / "plugin"


@pytest.mark.parametrize("name", sorted(path.name for path in TESTS.glob("*.test.ts")))
def test_the_plugin(installed, name):
    client = installed()
    shutil.copytree(REPO / "hooks" / "plugin", client.project, dirs_exist_ok=True)
    for file in (name, "world.ts"):
        shutil.copy(TESTS / file, client.project)
    assert re.search(r"\b[1-9]\d* pass", client.run("claude", "plugin", "test"))
