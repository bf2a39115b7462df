import ast
import json
import re
import subprocess
import sys
from pathlib import Path
from string import Formatter

import pytest

from claude_task.view.catalogue import LANGUAGES, SUBJECTS, messages_on

MESSAGES = {key: texts for subject in SUBJECTS for key, texts in messages_on(subject).items()}
PACKAGE = Path(__file__).parents[1] / "claude_task"
BELOW = {"model", "client", "store"}
MAY_IMPORT = {
    "commands": {"view", "live", "tasks", "reports", "setup", *BELOW},
    "view": {"live", "tasks", "reports", "setup", "model"},
    "reports": {"tasks", *BELOW},
    "setup": {"tasks", *BELOW},
    "tasks": BELOW,
    "live": {"view", *BELOW},  # for the text of an error
    "client": {"model"},
    "store": {"model"},
    "model": set(),
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{name.name}" for name in node.names)
        elif isinstance(node, ast.Import):
            yield from (name.name for name in node.names)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_point_one_way(layer):
    for path in (PACKAGE / layer).rglob("*.py"):
        used = {name.split(".")[1] for name in imports(path) if name.startswith("claude_task.")}
        assert used <= MAY_IMPORT[layer] | {layer, "errors"}, path


@pytest.mark.parametrize(
    ("collection", "owner"),
    [
        ("tasks", "board.py"),
        ("settled", "settling.py"),
        ("launches", "reservations.py"),
        ("denied", "reservations.py"),
        ("passes", "reservations.py"),
        ("remainders", "reservations.py"),
        ("approvals", "approving.py"),
        ("pace_told_at", "pacing.py"),
        ("workflows", "workflows.py"),
        ("lifts", "lifting.py"),
    ],
)
def test_each_of_the_boards_collections_has_one_owner(collection, owner):
    change = rf"board\.{collection}(\[.*?\])?( [+|]?= |\.(append|extend|pop|remove|update|clear)\()"
    changers = set()
    for path in PACKAGE.rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        if path.name == "board.py":
            source = source.replace("self.", "board.")
        if re.search(change, source) or re.search(rf"del \S*board\.{collection}\b", source):
            changers.add(path.name)
    assert changers == {owner}


def test_only_the_definition_of_a_window_names_it():
    naming = [
        path.name for path in PACKAGE.rglob("*.py") if '"five_hour"' in path.read_text(encoding="utf-8")
    ]
    assert naming == ["limit.py"]


def test_the_model_has_no_files_and_no_clock():
    used = {name for path in (PACKAGE / "model").rglob("*.py") for name in imports(path)}
    used -= {"time.localtime", "time.mktime"}  # they only convert
    assert not {name.split(".")[0] for name in used} & {"os", "pathlib", "time", "datetime", "subprocess"}


@pytest.mark.parametrize("has_a_task", [False, True])
@pytest.mark.parametrize("event", [None, "PostToolBatch", "UserPromptSubmit", "SessionEnd", "Plugin"])
def test_the_per_turn_paths_use_only_the_standard_library(world, monkeypatch, event, has_a_task):
    monkeypatch.delenv("CLAUDE_TASK_HOME")
    world.text("install", "--yes")
    world.measured()
    if has_a_task:
        world.json("work", "--turns", 5)
    script = (
        "import sys; before = set(sys.modules);"
        f"from claude_task.commands.{'hook' if event else 'statusline'} import main; main();"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before}, file=sys.stderr)"
    )
    payload = json.dumps(world.payload(hook_event_name=event, step="called"))
    ran = subprocess.run(
        [sys.executable, "-c", script], input=payload, text=True, capture_output=True, check=True
    )
    assert set(ran.stderr.split()) - sys.stdlib_module_names == {"claude_task"}


def test_every_message_that_the_code_names_is_in_the_catalogue():
    source = "".join(path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py"))
    assert set(re.findall(r'(?:say|UserError)\(\s*"([\w.]+)"', source)) <= set(MESSAGES)


def test_every_message_is_in_every_language_with_the_same_fields():
    for key, texts in MESSAGES.items():
        assert len(texts) == len(LANGUAGES), key
        english, japanese = texts
        assert fields_in(english) == fields_in(japanese), key
        assert english.count("|") == japanese.count("|"), key


def test_no_sentence_is_left_in_english():
    for key, (_, japanese) in MESSAGES.items():
        prose = re.sub(r"`.*?`|\{.*?\}|claude-task", "", japanese)
        assert not (prose.isascii() and re.search("[a-z]+ [a-z]+", prose)), key


def test_no_key_is_in_two_files():
    assert len(MESSAGES) == sum(len(messages_on(subject)) for subject in SUBJECTS)


def fields_in(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}
