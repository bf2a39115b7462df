import json
import shutil
from pathlib import Path

import pytest

from tests.world import HAIKU, OPUS

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def installed(world):
    world.text("install", "--yes")
    world.turn()
    return world


def findings(world):
    result = world.run("doctor", "--json")
    found = {check["check"] for check in json.loads(result.out)["checks"] if check["level"] != "ok"}
    assert result.code == (not json.loads(result.out)["ok"])
    return found


def test_the_example_agents_leave_nothing_to_flag(installed):
    assert findings(installed) == {"inherits"}
    shutil.copytree(EXAMPLES / "agents", installed.claude / "agents")
    assert findings(installed) == set()
    agents = installed.json("doctor")["agents"]
    assert (agents["Explore"]["model"], agents["Plan"]["model"]) == (HAIKU, OPUS)
    assert max(len(line) for line in installed.text("doctor").splitlines() if "/state" not in line) <= 80


def test_nothing_installed(world):
    assert findings(world) == {"not_installed", "no_reading"}


@pytest.mark.parametrize(
    ("old", "new", "finding"),
    [
        ("claude_task_hook.py", "gone/claude_task_hook.py", "hooks_broken"),
        ("claude_task_statusline.py", "other.py", "statusline_broken"),
        ('"PostToolBatch"', '"Notification"', "events_missing"),
        ("--approve*", "x", "permissions_broken"),
        ('"env"', '"disableAllHooks": true, "env"', "hooks_disabled"),
        ('"env"', ",", "settings_syntax"),
        (
            '"env": {',
            '"env": {"CLAUDE_CODE_SUBAGENT_MODEL": "opus", "CLAUDE_CODE_SUBAGENT_MODEL_FORCE": "1",',
            "variable_forced",
        ),
    ],
)
def test_each_broken_link_is_named(installed, old, new, finding):
    path = installed.claude / "settings.json"
    path.write_text(path.read_text().replace(old, new))
    assert finding in findings(installed)


def test_other_faults(installed):
    (installed.claude / "CLAUDE.md").unlink()
    (installed.project / ".claude").mkdir()
    (installed.project / ".claude" / "settings.json").write_text('{"statusLine": {"command": "theirs"}}')
    installed.define(
        "quick", "---\nname: quick\ndescription: x\nmodel: claude-haiku-4-5\neffort: high\n---\n"
    )
    installed.now += 3 * 86400
    assert findings(installed) >= {"instructions_broken", "project_statusline", "effort", "old_reading"}
    installed.configure("alpha = 7")
    assert "config_value" in findings(installed)
