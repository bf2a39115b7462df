"""The set-ups that change which model runs."""

import json
import subprocess

import pytest

from claude_task.client.settings import definitions
from tests.platforms import needs_git
from tests.world import FABLE, HAIKU, OPUS, SONNET

OLD_SONNET = "claude-sonnet-4-6"
HAIKU_IS_FABLE = {"env": {"ANTHROPIC_DEFAULT_HAIKU_MODEL": FABLE}}


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))


def define(world, name, model, folder=None):
    world.define(name, f"---\nname: {name}\ndescription: x\nmodel: {model}\n---\n", folder)


def model_of(world, spec):
    return world.estimate(5, "--agent", spec)["agents"][0]["model"]


def start_in(world, folder):
    folder.mkdir(parents=True, exist_ok=True)
    world.statusline(workspace={"project_dir": str(folder)})


def git(world, *arguments):
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *author, *arguments], cwd=world.project, check=True, capture_output=True)


def test_a_remapped_alias_is_priced_as_its_target(world):
    put(world.claude / "settings.json", HAIKU_IS_FABLE | {"model": "haiku"})
    define(world, "scout", "haiku")
    assert model_of(world, "general-purpose") == FABLE
    world.turn()
    assert model_of(world, "scout") == model_of(world, "Plan:haiku") == FABLE
    assert model_of(world, f"Plan:{HAIKU}") == HAIKU
    assert world.estimate(5, "--model", "haiku")["usd"] == world.estimate(5, "--model", FABLE)["usd"]


@pytest.mark.parametrize(
    "settings",
    [
        HAIKU_IS_FABLE,
        {"availableModels": ["opus"]},
        {"env": {"CLAUDE_CODE_SUBAGENT_MODEL_FORCE": "1"}},
    ],
)
def test_haiku_is_offered_for_agents_only_if_it_would_run(world, settings):
    world.measured(five=88)
    assert "haiku" in world.launch("first")
    assert "haiku" in world.text("work", "--turns", 1, "--agents", 4, "--dry-run").lower()
    put(world.claude / "settings.json", settings)
    assert "haiku" not in world.launch("second")
    assert "haiku" not in world.text("work", "--turns", 1, "--agents", 4, "--dry-run").lower()


def test_a_remapped_main_model_is_not_offered_as_cheaper(world):
    world.measured(five=88)
    assert "haiku" in json.dumps(world.estimate(40)["alternatives"])
    put(world.claude / "settings.json", HAIKU_IS_FABLE)
    assert "haiku" not in json.dumps(world.estimate(40)["alternatives"])


@pytest.mark.parametrize(
    ("available", "variable", "spec", "model"),
    [
        (["opus"], "", "Plan:haiku", OPUS),
        (["opus", "haiku"], "", "Plan:haiku", "haiku"),
        (["opus", OLD_SONNET], "", "Plan:sonnet", OPUS),
        (["opus", SONNET], "", "Plan:sonnet", "sonnet"),
        (["opus", OLD_SONNET], OLD_SONNET, "Plan:haiku", OLD_SONNET),
        (["opus"], "haiku", "general-purpose", OPUS),
    ],
)
def test_a_model_that_is_not_available_gives_way(world, available, variable, spec, model):
    settings = {"availableModels": available, "env": {"CLAUDE_CODE_SUBAGENT_MODEL": variable}}
    put(world.claude / "settings.json", settings)
    world.turn()
    assert model_of(world, spec) == model


@pytest.mark.parametrize(
    ("project", "enabled", "enabled_here", "model"),
    [
        (None, True, None, "haiku"),
        (None, None, None, OPUS),
        (None, True, False, OPUS),
        ("project", None, True, "haiku"),
        ("elsewhere", True, None, OPUS),
    ],
)
def test_only_an_enabled_plugin_defines_agents(world, project, enabled, enabled_here, model):
    root = world.root / "plugin"
    define(world, "scout", "haiku", root)
    installation = {"scope": "user", "installPath": str(root)}
    if project:
        installation |= {"scope": "project", "projectPath": str(world.root / project)}
    put(world.claude / "plugins/installed_plugins.json", {"plugins": {"tools@shop": [installation]}})
    put(world.claude / "settings.json", {"enabledPlugins": {"tools@shop": enabled}})
    put(world.project / ".claude/settings.json", {"enabledPlugins": {"tools@shop": enabled_here}})
    world.turn()
    assert model_of(world, "tools:scout") == model


def test_a_plugins_manifest_and_folders_name_its_agents(world):
    root = world.claude / "skills" / "folder"
    put(root / ".claude-plugin/plugin.json", {"name": "kit"})
    world.define("deep/scout", "---\nmodel: haiku\n---\n", root)
    world.turn()
    assert model_of(world, "kit:deep:scout") == "haiku"
    put(root / ".claude-plugin/plugin.json", {"name": "kit", "agents": ["./agents/deep/scout.md"]})
    assert model_of(world, "kit:scout") == "haiku"


@needs_git
def test_a_worktree_without_definitions_takes_the_main_checkouts(world):
    worktree = world.root / "worktree"
    git(world, "init")
    git(world, "commit", "--allow-empty", "-m", "Start")
    git(world, "worktree", "add", str(worktree))
    define(world, "deep", "fable", world.project / ".claude")
    start_in(world, worktree)
    assert model_of(world, "deep") == "fable"
    define(world, "other", "haiku", worktree / ".claude")
    assert model_of(world, "deep") == OPUS


@needs_git
def test_project_settings_come_from_the_folder_that_the_session_started_in(world, monkeypatch):
    git(world, "init")
    put(world.project / ".claude/settings.json", HAIKU_IS_FABLE)
    subfolder = world.project / "lib"
    start_in(world, subfolder)
    assert model_of(world, "Plan:haiku") == "haiku"
    start_in(world, world.project)
    monkeypatch.chdir(subfolder)
    assert model_of(world, "Plan:haiku") == FABLE
    start_in(world, subfolder)
    put(world.project / ".claude/settings.local.json", HAIKU_IS_FABLE)
    assert model_of(world, "Plan:haiku") == FABLE


def test_what_a_type_last_ran_on_beats_a_guess(world):
    world.turn()
    world.agent("first", kind="unlisted", model=FABLE)
    world.agent("second", kind="unlisted", model=HAIKU)
    assert model_of(world, "unlisted") == HAIKU
    assert model_of(world, "unlisted:sonnet") == "sonnet"
    put(
        world.transcript(agent="second").with_suffix(".meta.json"),
        {"agentType": "unlisted", "model": "haiku"},
    )
    assert model_of(world, "unlisted") == FABLE
    define(world, "unlisted", "sonnet")
    assert model_of(world, "unlisted") == "sonnet"


def test_a_type_that_followed_its_parent_follows_a_switch(world):
    world.turn()
    world.agent("first", kind="unlisted")
    world.turn(model=SONNET)
    assert model_of(world, "unlisted") == SONNET


def test_a_skipped_definition_does_not_hide_the_users(world):
    define(world, "scout", "haiku")
    world.define("scout", "---\nname: scout\nmodel: fable\n---\n", world.project / ".claude")
    assert model_of(world, "scout") == "haiku"
    assert "scout.md" in world.run("doctor").out


def test_each_definition_is_read_once_and_only_for_a_task_with_agents(world, monkeypatch):
    define(world, "scout", "haiku")
    for name in ("one", "two"):
        (world.claude / "agents" / name).symlink_to(world.claude / "agents", target_is_directory=True)
    paths = []
    read = definitions.read_frontmatter
    monkeypatch.setattr(definitions, "read_frontmatter", lambda path: paths.append(path) or read(path))
    world.estimate(5)
    assert paths == []
    assert model_of(world, "scout") == "haiku"
    assert len(paths) == 1
