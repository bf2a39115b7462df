import json

import pytest

from claude_task.client.payload import LARGEST_PAYLOAD
from claude_task.store.errorlog import LARGEST_LOG
from tests.conftest import SAMPLES


@pytest.mark.parametrize("sample", sorted((SAMPLES / "hooks").iterdir()), ids=lambda path: path.stem)
def test_every_captured_event_passes_in_silence(world, sample):
    assert world.call("hook", stdin=sample.read_bytes()) == (0, "", "")
    assert not (world.state / "errors.jsonl").exists()


@pytest.mark.parametrize("entry", ["hook", "statusline"])
@pytest.mark.parametrize(
    "data", [b"", b"{", b"\xff", b"[" * 99_999, b" " * LARGEST_PAYLOAD + b"{}"], ids=range(5)
)
def test_a_bad_payload_is_logged_and_disturbs_nothing(world, entry, data):
    assert world.call(entry, stdin=data) == (0, "", "")
    assert "Hook errors in the last 7 days" in world.run("doctor").out


def test_a_broken_config_leaves_the_gate_shut_and_a_broken_state_folder_blocks_nothing(world, monkeypatch):
    world.measured(99).text("status")
    world.configure("confirm_at = ")
    assert "5h" in world.launch("t1")
    monkeypatch.setenv("CLAUDE_TASK_HOME", str(world.state / "config.toml" / "below-a-file"))
    assert (world.launch("t2"), world.prompt(), world.stop()) == (None, None, {})
    assert "5h 99%" in world.statusline(world.reading())


def test_the_error_log_is_capped(world):
    for _ in range(1_500):
        world.call("hook", stdin="{")
    assert sum(path.stat().st_size for path in world.state.glob("errors*")) < 2 * LARGEST_LOG + 2_000


@pytest.mark.parametrize(
    ("command", "denied"),
    [
        ('claude-task "Sub work" 5', True),
        ("cd . && claude-task --done", True),
        ("claude-task status --json; /opt/bin/claude-task --cancel", True),
        ("claude-task --approve", True),
        ("claude-task start report 5", True),
        ('claude-task "Add a --dry-run flag" 5', True),
        ('claude-task "Improve --help" 5', True),
        ('claude-task "Sub work" --turns $N 2>&1 | tail -3', True),
        ("timeout 10 env A=1 claude-task --done >/dev/null", True),
        ("""bash -c 'cd . && claude-task "x" 5'""", True),
        ('echo "$(claude-task --done)"', True),
        ("if true; then\n  claude-task \\\n --cancel\nfi", True),
        ("claude-task report 5", False),
        ("claude-task status > /dev/null", False),
        ("claude-task --json status", False),
        ("claude-task --done --help", False),
        ("claude-task -h", False),
        ('claude-task "Read a & b; then c" 5 --dry-run', False),
        ('git commit -m "Run claude-task --done"', False),
        ("cat > notes <<'END'\nclaude-task --done\nEND", False),
        ("claude-task --done 'unclosed", False),
        ("claude-task status", False),
        ('claude-task "Sub work" 5 --dry-run', False),
        ("cd claude-task && grep claude-task README.md", False),
    ],
)
def test_a_subagent_cannot_touch_its_parents_task(world, command, denied):
    call = {"tool_name": "Bash", "tool_input": {"command": command}}
    if "--approve" not in command:  # with nothing to approve, that is denied to anyone
        assert world.hook("PreToolUse", **call) == {}
    assert ("main agent" in json.dumps(world.hook("PreToolUse", agent_id="a1", **call))) == denied


@pytest.mark.parametrize(
    ("command", "denied"),
    [
        (r"& 'C:\my tools\claude-task.exe' --done", True),
        (r"$said = C:\tools\claude-task.exe 'Sub work' 5 | Out-String", True),
        ("claude-task status | Out-Null", False),
    ],
)
def test_nor_can_it_through_powershell(world, command, denied):
    answer = world.hook("PreToolUse", agent_id="a1", tool_name="PowerShell", tool_input={"command": command})
    assert (answer.get("permissionDecision") == "deny") == denied


def test_the_second_stop_hook_that_an_earlier_release_stored_does_nothing(world):
    world.measured().json("work", "--turns", 5)
    before = world.files()
    payload = json.dumps({"session_id": "s1", "hook_event_name": "Stop"})
    assert world.call("hook", "--wait", stdin=payload) == (0, "", "")
    assert world.files() == before


@pytest.mark.parametrize(("arguments", "asks"), [("uninstall --yes", True), ("install --dry-run", False)])
def test_a_command_asks_for_a_yes_unless_it_says_that_it_needs_none(world, arguments, asks):
    answer = world.hook(
        "PreToolUse", tool_name="Bash", tool_input={"command": f"bash -c 'claude-task {arguments}'"}
    )
    assert (answer.get("permissionDecision") == "ask") == asks
