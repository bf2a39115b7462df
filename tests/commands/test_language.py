import ctypes
import sys
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claude_task.commands.cli import COMMANDS
from claude_task.view.language import use_language
from claude_task.view.text import width
from claude_task.view.wrapping import wrap

JAPANESE_WINDOWS, GERMAN_WINDOWS = 0x0411, 0x0407


@pytest.fixture(params=["config", "locale"])
def japanese(request, world, monkeypatch):
    use_language("en")  # as a new process starts
    if request.param == "config":
        world.configure('language = "ja"')
    else:
        monkeypatch.setenv("LANG", "ja_JP.UTF-8")
    yield world
    use_language("en")


@pytest.mark.parametrize("command", [["cli"], ["run"], *(["cli", name] for name in COMMANDS)], ids=" ".join)
def test_help_is_japanese_and_fits_the_screen(japanese, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "80")
    page = japanese.call(*command, "--help").out
    assert page.startswith("使い方: claude-task")
    for line in page.splitlines():
        assert width(line) <= 80
        assert not (line.isascii() and line.endswith("."))


@pytest.mark.parametrize(
    ("command", "problem"),
    [
        ("cli work", "「work」というコマンドはありません"),
        ("cli work 5 --turns x", "--turns には 1 から 10,000 までの整数"),
        ("cli work 5 --turn 3", "--turns の間違いではありませんか"),
        ("cli work 5 --zzz", "--zzz というオプションはありません"),
        ("cli work 5 --turns", "--turns には値が必要です"),
        ("cli status --json=1", "--json に値は指定できません"),
        ("cli status now", "余分な引数があります: now"),
        ("cli --done --cancel", "どれか1つだけ"),
        ("run", "DESCRIPTION が指定されていません。使い方は `claude-task-run --help`"),
        ("run work 5", "-- の後にコマンドを"),
    ],
)
def test_a_mistake_is_explained_in_japanese(japanese, command, problem):
    result = japanese.call(*command.split())
    assert result.code != 0
    assert problem in result.err


def test_uninstall_is_japanese(japanese):
    assert japanese.text("uninstall") == "変更するものはありません。\n"


def test_doctor_aligns_and_wraps_japanese(japanese):
    lines = japanese.run("doctor").out.splitlines()
    assert lines[0].startswith("正常  データ:")
    for line in lines:
        assert width(line) <= 80 or "/" in line or "\\" in line


def test_json_stays_english(japanese):
    assert "\\u" not in japanese.run("doctor", "--json").out


def test_a_broken_config_is_reported_in_its_own_language(world):
    world.configure('language = "ja"\nconfirm_at = 101')
    assert "confirm_at は 100 以下にしてください" in world.run("work", 5).err
    assert "異常" in world.run("doctor").out
    assert "confirm_at must be at most 100" in world.run("doctor", "--json").out


def test_a_budget_is_named_in_japanese(world):
    world.configure('language = "ja"\n[budget]\nday = 20')
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ANTHROPIC_API_KEY", "not-a-key")
        assert "1日の予算" in world.text("work", 5)


@pytest.mark.parametrize(
    ("display", "lang", "chosen"),
    [(JAPANESE_WINDOWS, "", "ja"), (GERMAN_WINDOWS, "", "en"), (0, "", "en"), (JAPANESE_WINDOWS, "C", "en")],
)
def test_the_windows_display_language_counts_when_no_variable_is_set(display, lang, chosen):
    kernel = SimpleNamespace(GetUserDefaultUILanguage=lambda: display)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LANG", lang)
        patch.setattr(sys, "platform", "win32")
        patch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
        language = use_language("")
    use_language("en")
    assert language == chosen


@given(st.text("ab (:)設定ー「」、。"))
def test_wrapping_loses_nothing_but_spaces(text):
    assert "".join(wrap(text, 8)).replace(" ", "") == text.replace(" ", "")
