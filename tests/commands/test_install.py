import json
import os
import re
import shutil
import stat
import subprocess

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from claude_task.client.wiring import additions, shipped
from claude_task.client.wiring.shell import git_bash, shell_command
from tests.conftest import fake_client
from tests.platforms import needs_any_bytes_in_names, needs_file_modes, needs_sh, needs_symlinks

OUR_LINE = "p · no limits yet"
THEIRS = {
    "model": "opus",
    "env": {"API_KEY": "s3cret"},
    "statusLine": {"type": "command", "command": "echo 'their \"line\"'", "padding": 1},
    "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]},
    "permissions": {"allow": ["Bash(ls)", "Bash(claude-task *)"]},
}


@pytest.fixture
def path(world):
    return world.claude / "settings.json"


def install(world):
    return world.text("install", "--yes")


def uninstall(world):
    return world.text("uninstall", "--yes")


def read(path):
    return json.loads(path.read_bytes())


def shell(command, stdin="{}", **variables):
    return subprocess.run(
        shell_command(command), input=stdin, encoding="utf-8", capture_output=True, env=os.environ | variables
    )


def shown(command, **variables):
    """The lines that the client shows, which are those with something in them."""
    result = shell(command, '{"cwd": "/p"}', **variables)
    assert result.returncode == 0, result.stderr
    return [line for line in result.stdout.splitlines() if line]


def test_a_fresh_install_wires_everything_and_uninstall_leaves_nothing(world, path):
    install(world)
    wired = read(path)
    assert wired["statusLine"]["refreshInterval"] == 5
    assert "env" not in wired
    assert "Bash(claude-task --approve*)" in wired["permissions"]["ask"]
    assert {"PostToolBatch", "Interrupt", "Stop"} <= set(wired["hooks"])
    imported = (world.claude / "CLAUDE.md").read_text().strip().removeprefix("@")
    assert 100 < len((world.claude / imported).read_text().split()) < 250
    uninstall(world)
    assert list(world.claude.iterdir()) == []


@needs_sh
def test_theirs_keeps_working_and_ours_appears_once(world, path):
    path.write_text(json.dumps(THEIRS, indent=2))
    assert "s3cret" not in install(world)
    once = world.files()
    assert install(world) == "Nothing to change.\n"
    assert world.files() == once
    wired = read(path)
    assert wired["hooks"]["Stop"][0] == THEIRS["hooks"]["Stop"][0]
    assert shown(wired["statusLine"]["command"], PATH="/nowhere") == ['their "line"', OUR_LINE]
    assert "refreshInterval" not in wired["statusLine"]
    assert read(world.claude / "claude-task" / "settings.json.backup") == THEIRS


def test_installing_from_a_new_path_replaces_the_old_entries(world, path, monkeypatch):
    path.write_text(original := json.dumps(THEIRS))
    install(world)
    path.write_text(path.read_text() + "\n")
    monkeypatch.setattr("sys.executable", "/new place/python")
    install(world)
    wired = read(path)
    assert "'/new place/python' -E" in wired["statusLine"]["command"]
    assert wired["statusLine"]["command"].count(" -E ") == 1
    assert len(wired["hooks"]["Stop"]) == 2  # theirs and ours
    uninstall(world)
    assert path.read_text() == original + "\n"


json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=5,
)
documents = st.fixed_dictionaries(
    {}, optional={key: st.sampled_from([value, {}]) for key, value in THEIRS.items()} | {"other": json_values}
)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    documents,
    st.sampled_from([None, 2, 4, "\t"]),
    st.booleans(),
    st.booleans(),
    st.text("a\n\r #é", max_size=9),
)
def test_install_then_uninstall_restores_every_byte(world, path, document, indent, crlf, bom, memory):
    text = json.dumps(document, indent=indent).replace("\n", "\r\n" if crlf else "\n")
    path.write_bytes(("\ufeff" * bom + text).encode())
    (world.claude / "CLAUDE.md").write_bytes(("\ufeff" * bom + memory).encode())
    before = {file: file.read_bytes() for file in world.claude.rglob("*")}
    install(world)
    assert read(path).get("other") == document.get("other")
    assert "Stop" in read(path)["hooks"]
    uninstall(world)
    assert {file: file.read_bytes() for file in world.claude.rglob("*")} == before


@needs_symlinks
@needs_file_modes
def test_links_modes_order_and_style_are_kept(world, path):
    text = (
        '\ufeff{\r\n\t"z": [1, 2.50, "\\u00e9"],\r\n\t"permissions": {\r\n\t\t"allow": ["a"]\r\n\t}\r\n}\r\n'
    )
    for link, content in ((path, text), (world.claude / "CLAUDE.md", "\ufeff# Mine\r\n")):
        (target := world.root / f"dotfiles-{link.name}").write_bytes(content.encode())
        target.chmod(0o640)
        link.symlink_to(target)
    install(world)
    for link in (path, world.claude / "CLAUDE.md"):
        assert link.is_symlink()
        assert stat.S_IMODE(link.stat().st_mode) == 0o640
        assert b"\n" not in link.read_bytes().replace(b"\r\n", b"")
    wired = path.read_bytes().decode()
    assert wired.startswith(text[: text.index('"a"')] + '"a", "Bash(claude-task *)", ')
    assert '],\r\n\t\t"ask": [\r\n\t\t\t"' in wired


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("settings.json", b'{\n"a": 1,\n}', "not valid JSON at line"),
        ("settings.json", b"{\n// mine\n}", "not valid JSON at line 2"),
        ("settings.json", b"[]", "not of the type"),
        ("settings.json", b'{"hooks": {"Stop": {}}}', "hooks.Stop is not of the type"),
        ("settings.json", "{}".encode("utf-16"), "not UTF-8"),
        ("CLAUDE.md", "café".encode("cp1252"), "not UTF-8"),
        ("CLAUDE.md", b"read-only", "read-only"),
    ],
)
def test_a_file_that_cannot_be_edited_safely_is_refused(world, name, content, cause):
    (world.claude / name).write_bytes(content)
    (world.claude / name).chmod(0o444 if content == b"read-only" else 0o644)
    before = world.files()
    result = world.run("install", "--yes")
    assert (result.code, cause in result.err, name in result.err) == (1, True, True)
    assert world.files() == before


@pytest.mark.parametrize("new_line", [None, {"type": "command", "command": "newer", "refreshInterval": 5}])
def test_uninstall_keeps_later_edits(world, path, new_line):
    path.write_text(json.dumps(THEIRS))
    (world.claude / "CLAUDE.md").write_text("Before\n")
    install(world)
    edited = read(path) | {"theme": "dark"} | ({"statusLine": new_line} if new_line else {})
    edited["hooks"]["SessionEnd"][0]["hooks"].append({"type": "command", "command": "mine"})
    edited["env"]["CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS"] = "2"
    path.write_text(json.dumps(edited))
    with (world.claude / "CLAUDE.md").open("a") as memory:
        memory.write("After\n")
    uninstall(world)
    assert read(path) == THEIRS | {
        "theme": "dark",
        "statusLine": new_line or THEIRS["statusLine"],
        "hooks": THEIRS["hooks"] | {"SessionEnd": [{"hooks": [{"type": "command", "command": "mine"}]}]},
        "env": THEIRS["env"] | {"CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS": "2"},
    }
    assert (world.claude / "CLAUDE.md").read_text().split() == ["Before", "After"]


def test_uninstall_works_without_its_receipt(world, path):
    path.write_text(json.dumps(THEIRS))
    install(world)
    shutil.rmtree(world.claude / "claude-task")
    uninstall(world)
    assert "claude_task" not in path.read_text()
    assert read(path)["statusLine"]["command"] == THEIRS["statusLine"]["command"]


@pytest.mark.parametrize(("version", "absent"), [("2.1.200", {"Interrupt"}), (None, {"Interrupt"})])
def test_an_older_client_gets_only_the_events_it_knows(world, path, version, absent):
    install(world)
    fake_client(world.root, version)
    assert ("No `claude` on PATH" in install(world)) == (version is None)
    hooks = read(path)["hooks"]
    assert not absent & set(hooks)
    assert (world.claude / "skills").exists() == (version is None)


def test_a_sandbox_that_is_turned_on_later_may_write_our_state(world, path):
    install(world)
    assert read(path)["sandbox"] == {"filesystem": {"allowWrite": [str(world.state)]}}


def test_nothing_changes_without_a_yes(world):
    assert "settings.json" in world.text("install", "--dry-run")
    assert "--yes" in world.run("install").err
    assert list(world.claude.iterdir()) == []


@needs_sh
def test_a_removed_package_does_not_block_claude_code(world, path):
    install(world)
    command = read(path)["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    for gone in ("claude_task_hook.py", "python"):
        result = shell(command.replace(gone, f"gone-{gone}"))
        assert (result.returncode, result.stdout) == (0, "")


def test_hooks_and_commands_share_a_folder_whatever_their_environment(world, monkeypatch):
    monkeypatch.delenv("CLAUDE_TASK_HOME")
    install(world)
    world.turn()
    monkeypatch.setenv("XDG_STATE_HOME", str(world.root / "elsewhere"))
    assert world.used_now()["five_hour"] == 1


def test_the_instructions_follow_the_language(world):
    world.configure('language = "ja"')
    install(world)
    assert "上限を超える見込み" in (world.claude / "claude-task" / "CLAUDE.md").read_text()


@pytest.mark.parametrize(
    ("version", "plugin", "interrupt"),
    [("2.1.285", False, False), ("2.1.290", True, False), ("2.1.340", True, True)],
)
def test_the_version_floors(world, path, version, plugin, interrupt):
    fake_client(world.root, version)
    install(world)
    assert ((world.claude / "skills").exists(), "Interrupt" in read(path)["hooks"]) == (plugin, interrupt)


@pytest.mark.parametrize("is_edited", [False, True])
def test_the_cap_that_an_earlier_release_stored_is_removed(world, path, monkeypatch, is_edited):
    add_rules = additions._add_rules

    def add_rules_and_cap(settings, *args):
        settings["env"] = {"CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS": "4"}
        return [*add_rules(settings, *args), additions.AGENT_CAP]

    with monkeypatch.context() as earlier:
        earlier.setattr(additions, "_add_rules", add_rules_and_cap)
        install(world)
    assert "env" in read(path)
    if is_edited:
        path.write_text(json.dumps(read(path) | {"model": "opus"}))
    install(world)
    assert "env" not in read(path)


@pytest.mark.parametrize("cap", ["4", "9"])
def test_the_users_own_cap_stands(world, path, cap):
    own = {"CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS": cap}
    install(world)
    path.write_text(json.dumps(read(path) | {"env": own}))
    for step in (install, uninstall):
        step(world)
        assert read(path)["env"] == own


@pytest.mark.parametrize(
    ("top", "rest", "comes_first"),
    [
        ("", "# Rules\n```sh\nmake\n", True),
        ("\ufeff", "~~~~\r\n~~~\r\n", True),
        ("---\na: 1\n---\n", "<!-- to do\n", True),
        ("", "<pre>\nx\n", True),
        ("", "````\n```\n", True),
        ("", "```\n<!--\n```\n<!-- ``` -->\n", False),
    ],
)
def test_the_import_stays_out_of_an_unclosed_block(world, top, rest, comes_first):
    memory = world.claude / "CLAUDE.md"
    memory.write_bytes((top + rest).encode())
    install(world)
    assert memory.read_bytes().decode().startswith(top + "@claude-task/CLAUDE.md") == comes_first
    assert install(world) == "Nothing to change.\n"
    (world.claude / "claude-task" / "receipt.json").unlink()
    uninstall(world)
    assert memory.read_bytes().decode() == top + rest


def test_an_import_that_a_later_edit_swallowed_is_moved(world):
    install(world)
    memory = world.claude / "CLAUDE.md"
    memory.write_text("```\n" + memory.read_text())
    install(world)
    assert memory.read_text().split() == ["@claude-task/CLAUDE.md", "```"]


@pytest.mark.parametrize("name", ["receipt.json", "folders.json"])
def test_a_damaged_record_leaves_no_copy_and_nothing_of_ours(world, path, monkeypatch, name):
    monkeypatch.delenv("CLAUDE_TASK_HOME")
    path.write_text(json.dumps(THEIRS))
    install(world)
    record = world.claude / "claude-task" / name
    record.write_bytes(record.read_bytes()[:-50])
    uninstall(world)
    assert read(path) == THEIRS
    assert [file.name for file in world.claude.iterdir() if file.is_dir() or file.stat().st_size] == [
        path.name
    ]


@needs_symlinks
@pytest.mark.parametrize("order", [("claude", "other"), ("other", "claude")])
def test_profiles_that_share_their_settings_leave_nothing_behind(world, path, monkeypatch, order):
    monkeypatch.delenv("CLAUDE_TASK_HOME")
    path.write_text(json.dumps(THEIRS))
    (world.root / "other").mkdir()
    (world.root / "other" / path.name).symlink_to(path)
    for step, profiles in ((install, ("claude", "other")), (uninstall, order)):
        for profile in profiles:
            monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(world.root / profile))
            step(world)
    assert read(path) == THEIRS


def test_keys_that_the_user_put_on_our_entries_survive_install(world, path):
    install(world)
    edited = read(path)
    edited["statusLine"] |= {"padding": 2, "refreshInterval": 30}
    edited["hooks"]["SessionEnd"][0]["hooks"][0]["timeout"] = 9
    path.write_text(json.dumps(edited))
    install(world)
    assert read(path) == edited


def test_a_client_before_the_oldest_is_refused_and_nothing_changes(world):
    fake_client(world.root, "2.1.151")
    before = world.files()
    assert "needs 2.1.152 or later" in world.run("install", "--yes").err
    assert world.files() == before


def test_the_last_releases_waiter_and_long_time_outs_go_and_the_users_own_keys_stay(world, path):
    install(world)
    settings = read(path)
    [stop] = settings["hooks"]["Stop"][0]["hooks"]
    command = re.sub(r"-E .*?\.py'?", r"\g<0> --wait", stop["command"], count=1)
    waiter = stop | {"command": command, "asyncRewake": True}
    settings["hooks"]["Stop"].append({"hooks": [waiter]})
    stop["timeout"] = 7
    settings["hooks"]["PostToolBatch"][0]["hooks"][0]["timeout"] = 700_000
    path.write_text(json.dumps(settings))
    install(world)
    assert read(path)["hooks"]["Stop"] == [{"hooks": [stop]}]
    assert "700000" not in path.read_text()


@pytest.fixture
def templates(world, monkeypatch):
    """A copy of what is shipped, for a test to add to."""
    root = world.root / "shipped"
    shutil.copytree(shipped.ROOT / "hooks", root / "hooks")
    shutil.copytree(shipped.ROOT / "statusline", root / "statusline")
    shutil.copy(shipped.ROOT / "CLAUDE.md.example", root)
    monkeypatch.setattr(shipped, "ROOT", root)
    return root / "hooks"


def test_every_file_of_the_plugin_is_shipped_with_both_commands(world, templates):
    (templates / "plugin" / "hooks" / "more.js").write_text(
        '[["claude-task-hook"], ["claude-task-statusline"]]'
    )
    install(world)
    commands = read(world.claude / "skills" / "task-limits" / "hooks" / "more.js")
    assert [os.path.basename(words[-1]) for words in commands] == [
        "claude_task_hook.py",
        "claude_task_statusline.py",
    ]


@needs_sh
@pytest.mark.parametrize(("code", "passed_on"), [(0, 0), (1, 0), (2, 2)])
def test_only_a_deliberate_exit_2_reaches_the_client(world, path, templates, monkeypatch, code, passed_on):
    stand_in = templates / "claude_task" / "commands"  # beside the script, so it is found first
    stand_in.mkdir(parents=True)
    (stand_in.parent / "__init__.py").touch()
    (stand_in / "entry.py").write_text(f"def hook():\n    raise SystemExit({code})\n")
    monkeypatch.setattr(shipped, "HOOK_SCRIPT", templates / "claude_task_hook.py")
    install(world)
    assert shell(read(path)["hooks"]["Stop"][0]["hooks"][0]["command"]).returncode == passed_on


def test_bash_is_looked_for_where_the_client_looks(world, path, monkeypatch):
    assert git_bash() is None  # whatever `bash` is on PATH
    monkeypatch.setenv("PROGRAMFILES", str(world.root))
    usual, chosen = world.root / "Git" / "bin" / "bash.exe", world.root / "chosen.exe"
    usual.parent.mkdir(parents=True)
    usual.touch()
    chosen.touch()
    assert git_bash() == str(usual)
    path.write_text(json.dumps({"env": {"CLAUDE_CODE_GIT_BASH_PATH": str(chosen)}}))
    assert git_bash() == str(chosen)


def test_a_cap_of_the_users_own_stays_though_the_receipt_is_lost(world):
    world.text("install", "--yes")
    path = world.claude / "settings.json"
    cap = {"CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS": "4"}
    path.write_text(json.dumps(json.loads(path.read_text(encoding="utf-8")) | {"env": cap}))
    (world.claude / "claude-task" / "receipt.json").unlink()
    world.text("install", "--yes")
    assert json.loads(path.read_text(encoding="utf-8"))["env"] == cap


@needs_symlinks
def test_uninstall_leaves_no_broken_link_to_a_file_that_it_made(world):
    world.text("install", "--yes")
    link = world.claude / "settings.json"
    link.symlink_to(link.rename(world.root / "dotfile.json"))
    world.text("uninstall", "--yes")
    assert not link.is_symlink()


@needs_any_bytes_in_names
def test_a_folder_that_is_not_named_in_utf8_is_refused_in_one_line(world, monkeypatch):
    monkeypatch.setenv("CLAUDE_TASK_HOME", str(world.root / os.fsdecode("日本".encode("euc-jp"))))
    before = world.files()
    result = world.run("install", "--yes")
    assert (result.code, result.err.count("\n"), "Use UTF-8" in result.err) == (1, 1, True)
    assert world.files() == before
