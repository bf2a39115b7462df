"""The user's earlier status line, and commands of ours that someone has added to."""

import json
import os
import shlex
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claude_task.client.wiring import dialects, shipped, stored
from claude_task.client.wiring.shell import shell_command
from tests.commands.test_install import OUR_LINE, install, read, shell, shown, uninstall
from tests.platforms import needs_sh

pytestmark = needs_sh


@pytest.fixture
def path(world):
    return world.claude / "settings.json"


def set_line(path, command, **keys):
    path.write_text(json.dumps({"statusLine": {"type": "command", "command": command, **keys}}))


def line(path):
    return read(path)["statusLine"]["command"]


def stop_hooks(settings):
    return [entry for group in settings["hooks"]["Stop"] for entry in group["hooks"]]


def first_release_line(theirs):
    return shlex.join([*shipped.command_line(shipped.STATUSLINE_SCRIPT), "--after", theirs])


@pytest.mark.parametrize(
    ("theirs", "above"),
    [
        ("cat", ['{"cwd": "/p"}']),
        ("printf 'no newline'", ["no newline"]),
        ("echo a # it's a comment", ["a"]),
        ("echo a; true &", ["a"]),
        ("cat <<EOF\na\nb\nEOF", ["a", "b"]),
        ("echo '<script> \\1' --after x; exit 3", None),
        ("exec echo a", ["a"]),
        ("nope", []),
        ("if (", []),
    ],
)
def test_their_line_shows_with_or_without_our_package(world, path, theirs, above):
    if above is None:
        above = shell(theirs).stdout.splitlines()
    set_line(path, theirs)
    install(world)
    assert shown(line(path)) == [*above, OUR_LINE]
    assert shown(line(path).replace(sys.executable, "/gone/python")) == above
    assert shown(line(path).replace("/statusline/", "/gone/")) == above
    path.write_text(path.read_text() + "\n")
    uninstall(world)
    assert line(path) == theirs


@given(
    st.sampled_from([dialects.POSIX, dialects.POWERSHELL]),
    st.text("a '\"’\\\n$;<>}", min_size=1),
    st.text("a '報"),
)
def test_any_command_and_any_path_can_be_read_back(dialect, theirs, folder):
    slots = {
        "python": f"C:/{folder}/python",
        "script": f"/{folder}/claude_task_statusline.py",
        "theirs": theirs,
    }
    part = stored.our_part(dialects.fill(dialect.both_lines, dialect, slots))
    assert (part.is_whole, part.slots) == (True, slots)


def test_the_capture_waits_neither_for_their_line_nor_for_stdin_to_close(world, path):
    os.mkfifo(gate := world.root / "gate")
    set_line(path, f"cat {gate}")
    install(world)
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen(shell_command(line(path)), **pipes) as render:
        render.stdin.write(b'{"cwd": "/p", "session_id": "early"}')
        render.stdin.flush()
        with gate.open("w") as release:  # opens once their line has started
            captured = list(world.state.rglob("early*"))
            release.write("slow")
        assert render.stdout.read().decode().splitlines() == ["slow", OUR_LINE]
    assert captured


def test_a_refresh_that_their_line_leaves_running_finishes(world, path):
    os.mkfifo(gate := world.root / "gate")
    set_line(path, f"cat {gate} & echo cached")
    install(world)
    with subprocess.Popen(
        shell_command(line(path)), stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    ) as render:
        assert render.wait(60) == 0
        gate.write_text("refreshed")
        assert render.stdout.read().endswith(b"refreshed")


@pytest.mark.parametrize("form", ["today's", "package gone", "ours alone"])
def test_a_wrapper_that_calls_us_back_does_not_loop(world, path, form):
    wrapper = world.root / "wrapper.sh"
    set_line(path, f"sh {wrapper}")
    install(world)
    outer = inner = line(path)
    if form == "package gone":
        outer = inner = outer.replace(sys.executable, "/gone/python")
    if form == "ours alone":
        inner = "claude-task-statusline"
    wrapper.write_text(f'echo wrapper; [ "$DEPTH" = xxx ] && exit; export DEPTH=x$DEPTH\n{inner}\n')
    assert shown(outer) == ["wrapper"] + [OUR_LINE] * (form != "package gone")


def test_what_the_first_release_stored_is_converted(world, path):
    hook = {"type": "command", "command": shlex.join(shipped.command_line(shipped.HOOK_SCRIPT)) + " || true"}
    path.write_text(
        json.dumps(
            {
                "statusLine": {"command": first_release_line("echo 'a b'")},
                "hooks": {"Stop": [{"hooks": [hook]}]},
            }
        )
    )
    install(world)
    assert "--after" not in path.read_text()
    assert "|| true" not in path.read_text()
    assert shown(line(path)) == ["a b", OUR_LINE]
    uninstall(world)
    assert read(path) == {"statusLine": {"command": "echo 'a b'"}}


@pytest.mark.parametrize("earlier", [[], ["earlier"]])
@pytest.mark.parametrize(
    "edit", ["{}; echo mine", 'j=$(cat); echo mine; printf %s "$j" | {}', "echo mine\n{} # ours"]
)
def test_what_was_added_to_our_commands_survives(world, path, monkeypatch, edit, earlier):
    if earlier:
        set_line(path, "echo earlier")
    with monkeypatch.context() as old_place:
        old_place.setattr("sys.executable", "/old/python")
        install(world)
    settings = read(path)
    for entry in (settings["statusLine"], stop_hooks(settings)[0]):
        entry["command"] = edit.format(entry["command"])
    path.write_text(json.dumps(settings))
    install(world)
    assert "/old/python" not in path.read_text()
    assert sorted(shown(line(path))) == [*earlier, "mine", OUR_LINE]
    assert len(stop_hooks(read(path))) == len(stop_hooks(settings))
    assert install(world) == "Nothing to change.\n"
    uninstall(world)
    assert "claude_task" not in path.read_text()
    assert sorted(shown(line(path))) == [*earlier, "mine"]
    assert [shown(entry["command"]) for entry in stop_hooks(read(path))] == [["mine"]]


@pytest.mark.parametrize("first_release", [False, True])
def test_a_command_that_was_quoted_whole_is_left_alone(world, path, first_release):
    set_line(path, "echo 'a b'")
    install(world)
    ours = line(path)
    if first_release:
        ours = first_release_line("echo 'a b'")
    set_line(path, wrapped := shlex.join(["sh", "-c", ours]))
    install(world)
    assert line(path) == wrapped
    before = world.files()
    refusal = world.run("uninstall", "--yes")
    assert (refusal.code, "statusLine runs claude-task inside" in refusal.err) == (1, True)
    assert world.files() == before


@pytest.mark.parametrize(
    "theirs", ["~/claude-task-statusline.sh", "my-claude-task-hook", "/claude-task-hook/line"]
)
def test_a_command_with_a_name_like_ours_is_theirs(world, path, theirs):
    set_line(path, theirs)
    install(world)
    assert shown(line(path)) == [OUR_LINE]
    path.write_text(path.read_text() + "\n")
    uninstall(world)
    assert line(path) == theirs


def test_a_hook_still_gets_a_payload_that_the_user_pipes_to_it(world, path):
    install(world)
    event = json.dumps({"session_id": "piped", "hook_event_name": "SessionEnd"})
    shell(f"echo '{event}' | env A=1 {stop_hooks(read(path))[0]['command']}")
    assert list(world.state.rglob("piped*"))


def test_commands_wired_by_hand_are_replaced_but_a_mere_mention_is_not(world, path):
    by_hand = [{"hooks": [{"command": "~/.local/bin/claude-task-hook"}]}]
    path.write_text(
        json.dumps({"statusLine": {"command": "claude-task-statusline"}, "hooks": {"Stop": by_hand}})
    )
    install(world)
    assert "claude-task-" not in json.dumps([line(path), stop_hooks(read(path))])
    set_line(path, mention := "pgrep -c claude-task-hook")
    world.run("uninstall", "--yes")
    assert line(path) == mention
