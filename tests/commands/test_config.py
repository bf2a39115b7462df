"""`config`, with a script for an editor."""

import sys
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

from claude_task.client.wiring.additions import ASKED_ARGUMENTS
from tests.platforms import needs_file_modes, needs_symlinks

EXAMPLE = Path(__file__).parents[2] / "examples" / "config.toml"
SCRIPT = """
import sys
from pathlib import Path

here, edited = Path(__file__).parent, Path(sys.argv[-1])
turn = len(list(here.glob("seen*")))
(here / f"seen{turn}").write_bytes(edited.read_bytes())
if (here / f"save{turn}").exists():
    edited.write_bytes((here / f"save{turn}").read_bytes())
sys.exit((here / "fails").exists())
"""


class Editor:
    """Each time that it is opened, it saves the next text."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        (folder / "edit.py").write_text(SCRIPT)
        self.command = f'"{sys.executable}" -S "{folder / "edit.py"}" --wait'

    def will_save(self, *texts):
        for turn, text in enumerate(texts, start=len(self.seen)):
            (self.folder / f"save{turn}").write_bytes(text if isinstance(text, bytes) else text.encode())

    @property
    def seen(self):
        return [path.read_bytes() for path in sorted(self.folder.glob("seen*"))]


@pytest.fixture
def editor(world, monkeypatch):
    editor = Editor(world.root / "my editor")
    monkeypatch.setenv("EDITOR", editor.command)
    return editor


def config(world):
    return world.run("config", session=None)


def saved(world):
    return (world.state / "config.toml").read_text()


def verdict(world):
    return world.estimate(1)["verdict"]


def at_a_terminal(monkeypatch, *answers):
    """Returns the questions, as they are asked."""
    asked, answers = [], iter(answers)
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True, raising=False)
    monkeypatch.setattr("click.confirm", lambda text, **_: asked.append(text) or next(answers))
    return asked


def test_a_new_file_starts_from_the_commented_example(world, editor):
    result = config(world)
    assert (result.code, "is good" in result.out) == (0, True)
    assert editor.seen == [EXAMPLE.read_bytes()]
    assert "# compact = true" in saved(world)


def test_the_example_as_it_is_changes_nothing(world, editor):
    before = world.measured(60).estimate(10)
    config(world)
    after = world.estimate(10)
    assert (after["verdict"], after["usd"]) == (before["verdict"], before["usd"])


@needs_file_modes
def test_a_new_file_is_the_owners_only(world, editor):
    config(world)
    assert (world.state / "config.toml").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("text", ["", "# mine\nconfirm_at = 70\n"])
def test_a_file_that_is_there_is_opened_as_it_is(world, editor, text):
    world.configure(text)
    assert config(world).code == 0
    assert (editor.seen, saved(world)) == ([text.encode()], text)


@needs_symlinks
def test_a_link_into_the_users_dotfiles_stays_a_link(world, editor):
    world.state.mkdir()
    (world.root / "dotfile").write_text("")
    (world.state / "config.toml").symlink_to(world.root / "dotfile")
    editor.will_save("compact = true")
    assert config(world).code == 0
    assert (world.root / "dotfile").read_text() == "compact = true"


def test_what_is_saved_holds(world, editor):
    assert verdict(world.measured(50)) == "ok"
    editor.will_save("confirm_at = 40")
    assert config(world).code == 0
    assert verdict(world) == "confirm"


def test_a_new_language_holds_at_once(world, editor):
    editor.will_save('language = "ja"')
    result = config(world)
    assert result.code == 0 and not result.out.isascii()


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("compcat = true", "compact"),
        ("compact = yes", "line 1"),
        ("confirm_at = 101", "confirm_at"),
        ("[budget\nday = 5", "line 1"),
        ("compact = true".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_mistake_is_named_and_the_edit_is_not_thrown_away(world, editor, text, named):
    editor.will_save(text)
    result = config(world)
    assert (result.code, result.out) == (1, "")
    assert named in result.err and "Your edit is saved" in " ".join(result.err.split())
    assert (world.state / "config.toml").read_bytes() == (editor.folder / "save0").read_bytes()


def test_a_typo_leaves_in_force_what_was_there_though_nothing_had_read_it(world, editor, monkeypatch):
    world.configure("compact = true")
    editor.will_save("compcat = true")
    assert config(world).code == 1
    world.plugin().prompt()
    world.turn(read=150_000, last=True)
    world.stop()
    assert world.relay("idle").get("compact")


@pytest.mark.parametrize("broken", ["[budget", b"\xff\xfe", "confirm_at = 101"])
def test_a_broken_file_can_be_mended(world, editor, broken):
    world.configure(broken)
    editor.will_save("confirm_at = 70")
    assert config(world).code == 0
    assert world.run("status").err == ""


def test_at_a_terminal_it_offers_to_edit_again_until_it_is_good(world, editor, monkeypatch):
    asked = at_a_terminal(monkeypatch, True)
    editor.will_save("compcat = true", "compact = true")
    assert config(world).code == 0
    assert editor.seen[1] == b"compcat = true"
    assert len(asked) == 1 and "compcat" in asked[0]


def test_a_no_ends_it(world, editor, monkeypatch):
    at_a_terminal(monkeypatch, False)
    editor.will_save("compcat = true")
    assert (config(world).code, len(editor.seen)) == (1, 1)


def test_visual_is_enough(world, editor, monkeypatch):
    monkeypatch.delenv("EDITOR")
    monkeypatch.setenv("VISUAL", editor.command)
    assert (config(world).code, len(editor.seen)) == (0, 1)


@pytest.mark.parametrize("fault", ["fails", "missing"])
def test_when_the_editor_does_not_work_it_says_which_file_to_open(world, editor, monkeypatch, fault):
    (editor.folder / "fails").touch()
    if fault == "missing":
        monkeypatch.setenv("EDITOR", str(world.root / "absent"))
    result = config(world)
    assert result.code == 1
    assert "The editor failed" in result.err and "config.toml" in result.err


def test_with_no_terminal_and_no_editor_it_touches_nothing(world):
    result = config(world)
    assert (result.code, "needs a terminal" in result.err) == (1, True)
    assert not (world.state / "config.toml").exists()


@pytest.mark.parametrize(
    "command", ["claude-task config", "EDITOR=true claude-task config", "cd /tmp && claude-task config"]
)
def test_claude_needs_a_yes_to_run_it(world, command):
    answer = world.hook("PreToolUse", tool_name="Bash", tool_input={"command": command})
    assert answer["permissionDecision"] == "ask"


def test_the_installed_rules_ask_too_but_not_for_a_task_that_begins_with_the_word():
    assert any(fnmatchcase("config", rule) for rule in ASKED_ARGUMENTS)
    assert not any(fnmatchcase("config parser rewrite --turns 5", rule) for rule in ASKED_ARGUMENTS)
