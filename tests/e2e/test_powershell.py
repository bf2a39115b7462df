"""Claude's PowerShell tool, and the commands that are stored on a Windows without Git Bash."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from claude_task.client.wiring import shipped
from tests.e2e.mock_api import Step, bash, launch, say, tool

PWSH = Path(os.environ.get("PWSH_PREFIX", ""), "bin", "pwsh")


def powershell(command):
    return Step([tool("PowerShell", command=command, description="run")])


def use_powershell(client):
    client.env["PATH"] += f":{PWSH.parent}"
    client.env["CLAUDE_CODE_USE_POWERSHELL_TOOL"] = "1"


def test_the_powershell_tool_has_the_same_rules_and_guard(installed):
    asked = ["claude-task --approve", "claude-task install --dry-run", "claude-task uninstall --dry-run"]
    client = installed(
        use_powershell,
        go=[powershell('claude-task "Fix the parser" 20 --turns 12'), launch("@@meddler"), say("OVER")],
        meddler=[powershell("claude-task --cancel"), bash("timeout 10 claude-task --done"), say("report")],
        ask=[*map(powershell, asked), say("ASKED")],
    )
    client.start()
    client.send("@@go")
    client.wait(lambda: "meddler[2]" in dict(client.mock.requests), "waiting for the agent")
    assert "Fix the parser" in client.mock.sent("go[1]")
    assert "claude-task is for the main agent" in client.mock.sent("meddler[1]")
    assert "claude-task is for the main agent" in client.mock.sent("meddler[2]")
    assert len(client.ask("status")["tasks"]) == 1
    client.wait(lambda: client.ask("status")["tasks"][0]["paused"] == "stop", "waiting for the report")
    client.send("@@ask")
    for rule in ("--approve*", "install -*", "uninstall -*"):
        client.wait_for(f"PowerShell(claude-task {rule})")
        client.say_yes()
    client.wait_for("ASKED")


@pytest.fixture
def stored(world, monkeypatch):
    """Settings as `install` writes them for PowerShell, with the package in an awkward folder."""
    folder = world.root / "Ann's 道具 $box"
    folder.mkdir()
    (folder / "env").symlink_to(sys.prefix)
    for name in ("HOOK_SCRIPT", "STATUSLINE_SCRIPT"):
        monkeypatch.setattr(shipped, name, Path(shutil.copy(getattr(shipped, name), folder)))
    monkeypatch.setattr("sys.executable", str(folder / "env" / "bin" / "python"))
    monkeypatch.setattr("claude_task.client.wiring.shell.posix_shell", lambda: None)

    def install(settings):
        (world.claude / "settings.json").write_text(json.dumps(settings))
        world.text("install", "--yes")
        return json.loads((world.claude / "settings.json").read_bytes())

    return install


def pwsh(command, payload):
    result = subprocess.run(
        [PWSH, "-NoProfile", "-NonInteractive", "-Command", command],
        input=json.dumps(payload, ensure_ascii=False),
        capture_output=True,
        encoding="utf-8",
    )
    return result.returncode, [line for line in result.stdout.splitlines() if line]


def test_the_stored_hooks_run_under_powershell(stored):
    command = stored({})["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    call = {"session_id": "s", "hook_event_name": "PreToolUse", "agent_id": "a", "tool_name": "PowerShell"}
    code, [answer] = pwsh(command, call | {"tool_input": {"command": "claude-task --done"}})
    assert (code, json.loads(answer)["hookSpecificOutput"]["permissionDecision"]) == (0, "deny")
    shipped.HOOK_SCRIPT.write_text("raise SystemExit(2)")
    assert pwsh(command, call) == (2, [])
    assert pwsh(command.replace("/env/", "/gone/"), call) == (0, [])
    shipped.HOOK_SCRIPT.unlink()
    assert pwsh(command, call) == (0, [])


def test_the_client_runs_the_hooks_stored_for_powershell(installed, monkeypatch):
    client = installed(
        use_powershell, go=[launch("@@meddler"), say("OVER")], meddler=[powershell("claude-task --done")]
    )
    monkeypatch.setattr("claude_task.client.wiring.shell.posix_shell", lambda: None)
    path = client.config / "settings.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"hooks": shipped.hook_entries((2, 1, 358))}))
    client.headless("@@go")
    assert "claude-task is for the main agent" in client.mock.sent("meddler[1]")


def test_the_stored_status_lines_run_under_powershell(world, stored):
    payload, ours = {"cwd": "/報告"}, "報告 · no limits yet"
    assert pwsh(stored({})["statusLine"]["command"], payload) == (0, [ours])
    theirs = '"in $(([Console]::In.ReadToEnd() | ConvertFrom-Json).cwd)"; exit 1 # it\'s mine'
    original = {"statusLine": {"type": "command", "command": theirs}}
    command = stored(original)["statusLine"]["command"]
    assert pwsh(command, payload) == (0, ["in /報告", ours])
    shipped.STATUSLINE_SCRIPT.unlink()
    assert pwsh(command, payload) == (0, ["in /報告"])
    (world.claude / "claude-task" / "receipt.json").unlink()
    world.text("uninstall", "--yes")
    assert json.loads((world.claude / "settings.json").read_bytes()) == original
