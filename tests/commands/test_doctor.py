import json
import shutil
from pathlib import Path

import pytest

from tests.conftest import fake_client
from tests.platforms import needs_the_clients_shell
from tests.stops.test_money import full_disk
from tests.world import HAIKU, OPUS, reply_row

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def installed(world):
    world.text("install", "--yes")
    world.plugin().prompt()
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
    assert (
        max(len(line) for line in installed.text("doctor").splitlines() if str(installed.root) not in line)
        <= 80
    )


def test_nothing_installed(world):
    assert findings(world) == {"not_installed", "no_reading"}


@pytest.mark.parametrize(
    ("old", "new", "finding"),
    [
        pytest.param(
            "claude_task_hook.py", "gone/claude_task_hook.py", "hooks_broken", marks=needs_the_clients_shell
        ),
        ("claude_task_statusline.py", "other.py", "statusline_broken"),
        ('"PostToolBatch"', '"Notification"', "events_missing"),
        ("--approve*", "x", "permissions_broken"),
        ('"permissions"', '"disableAllHooks": true, "permissions"', "hooks_disabled"),
        ('"permissions"', ",", "settings_syntax"),
        (
            '"permissions"',
            '"env": {"CLAUDE_CODE_SUBAGENT_MODEL": "opus", "CLAUDE_CODE_SUBAGENT_MODEL_FORCE": "1"}, '
            '"permissions"',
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


def test_a_session_that_ran_without_calling_us_is_a_failure_until_one_does(world):
    world.work(2, session="from before", shown=False)
    world.now += 60
    world.text("install", "--yes")
    world.work(2, session="from before", shown=False)
    assert "hooks_silent" not in findings(world)
    world.work(3, session="silent", shown=False)
    result = world.run("doctor")
    assert result.code == 1
    assert all(cause in result.out for cause in ("invalid", "allowManagedHooksOnly", "disableAllHooks"))
    world.prompt(session="heard")
    world.turn(session="heard")
    assert "hooks_silent" not in findings(world)


def test_hooks_that_arrive_without_a_status_line_and_silent_scripts_are_warnings(world):
    world.text("install", "--yes")
    world.now += 5
    world.write(reply_row("bare", world.now, entrypoint="sdk-cli"), session="script")
    assert "headless_silent" in findings(world)
    world.prompt()
    world.turn(shown=False)
    assert "line_silent" in findings(world)
    assert world.run("doctor").code == 0


def put_project_settings(world, settings):
    (world.project / ".claude").mkdir(exist_ok=True)
    (world.project / ".claude" / "settings.local.json").write_text(json.dumps(settings))


@pytest.mark.parametrize("kind", ["ask", "deny"])
@pytest.mark.parametrize(
    ("rule", "overrides"),
    [
        ("Bash", True),
        ("Bash(*)", True),
        ("Bash(claude-task:*)", True),
        ("PowerShell(claude*)", True),
        ("Bash(claude *)", False),
        ("Bash(git push:*)", False),
        ("Read", False),
    ],
)
def test_a_rule_of_the_users_that_beats_ours_is_named(installed, kind, rule, overrides):
    put_project_settings(installed, {"permissions": {kind: [rule]}})
    messages = [check["message"] for check in json.loads(installed.run("doctor", "--json").out)["checks"]]
    assert any(f'{kind} rule "{rule}"' in message for message in messages) == overrides


def test_a_sandbox_that_blocks_our_writes(installed):
    put_project_settings(installed, {"sandbox": {"enabled": True}})
    assert "sandbox" not in findings(installed)
    path = installed.claude / "settings.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"sandbox": {}}))
    assert "sandbox" in findings(installed)


def test_instructions_inside_a_code_fence_do_not_count(installed):
    path = installed.claude / "CLAUDE.md"
    path.write_text("```sh\nmake\n" + path.read_text())
    assert "instructions_broken" in findings(installed)


@pytest.mark.parametrize("newer", ["package", "client"])
def test_wiring_that_has_been_overtaken_is_hinted_at_until_install_runs(world, newer):
    fake_client(world.root, "2.1.200" if newer == "client" else "2.1.358")
    world.text("install", "--yes")
    assert "install" not in world.statusline(version="2.1.200")
    fake_client(world.root)
    if newer == "package":
        (world.claude / "claude-task" / "stamp.json").unlink()
    assert "outdated" in findings(world)
    assert world.statusline(version="2.1.358").endswith("run claude-task install")
    world.text("install", "--yes")
    assert "outdated" not in findings(world)
    assert "install" not in world.statusline(version="2.1.358")


def test_with_no_claude_on_path_the_version_comes_from_the_last_session(world):
    fake_client(world.root, None)
    world.write(reply_row("a", version="2.1.358"))
    world.text("install", "--yes")
    assert "Interrupt" in json.loads((world.claude / "settings.json").read_text())["hooks"]


def test_a_session_that_the_plugin_was_not_heard_from_is_a_warning(installed):
    installed.prompt(session="s2")
    installed.turn("s2")
    assert "plugin_silent" in findings(installed)


def called_ok(world):
    checks = json.loads(world.run("doctor", "--json").out)["checks"]
    return {check["check"] for check in checks if check["level"] == "ok"} & {"state", "config"}


@pytest.mark.parametrize("was_good", [False, True])
@pytest.mark.parametrize("text", ["[five_hour", "alpha = 7", b"\xff", None], ids=repr)
def test_a_config_that_fails_is_not_called_ok_too(world, text, was_good):
    world.state.mkdir()
    if was_good:
        assert called_ok(world) == {"state", "config"}
    if text:
        world.configure(text)
    else:
        (world.state / "config.toml").mkdir()
    assert called_ok(world) == {"state"}
    assert "config.toml" in "".join(world.run("doctor").out.split())


def test_nor_is_a_state_folder_that_cannot_be_written(installed):
    installed.now += 2 * 86400
    with full_disk(installed):
        assert called_ok(installed) == {"config"}
