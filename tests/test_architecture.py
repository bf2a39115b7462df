import ast
import json
import re
import subprocess
import sys
from pathlib import Path
from string import Formatter

import pytest

from claude_task.store.stamp import WIRING
from claude_task.view.catalogue import SUBJECTS, messages_on
from claude_task.view.language import LANGUAGES

MESSAGES = {key: texts for subject in SUBJECTS for key, texts in messages_on(subject).items()}
PACKAGE = Path(__file__).parents[1] / "claude_task"
BELOW = {"model", "client", "store"}
WORK = {"stops", "tasks", "books", *BELOW}
MAY_IMPORT = {
    "commands": {"view", "live", "reports", "setup", *WORK},
    "view": {"live", "reports", "setup", "stops", "tasks", "model"},
    "reports": {"tasks", "books", *BELOW},
    "setup": {"tasks", "books", *BELOW},
    "live": {"tasks", "books", *BELOW},
    "stops": WORK,
    "tasks": {"books", *BELOW},
    "books": BELOW,
    "client": {"model"},
    "store": {"model"},
    "model": set(),
}
EXCEPTIONS = {"failing_open.py": "claude_task.view.text.explain"}  # for the text of an error in the log


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{name.name}" for name in node.names)
        elif isinstance(node, ast.Import):
            yield from (name.name for name in node.names)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_point_one_way(layer):
    for path in (PACKAGE / layer).rglob("*.py"):
        names = set(imports(path)) - {EXCEPTIONS.get(path.name)}
        used = {name.split(".")[1] for name in names if name.startswith("claude_task.")}
        assert used <= MAY_IMPORT[layer] | {layer, "errors"}, path


@pytest.mark.parametrize(
    ("collection", "owner"),
    [
        ("settled", "tasks/settlement.py"),
        ("launches", "books/reservations.py"),
        ("remainders", "books/reservations.py"),
        ("pace_told_at", "books/pace.py"),
        ("parked", "stops/parking.py"),
        ("stops", "stops/register.py"),
        ("grants", "stops/register.py"),
    ],
)
def test_each_of_the_boards_collections_has_one_owner(collection, owner):
    change = rf"board\.{collection}(\[.*?\])?( [+|]?= |\.(append|extend|pop|remove|update|clear)\()"
    assert files_with(rf"{change}|del \S*board\.{collection}\b") == {owner}


def test_open_tasks_change_only_in_their_own_folder():
    changers = files_with(r"board\.(put|take_off)\(|board\.tasks(\[.*?\] = |\.pop\()|del \S*board\.tasks")
    assert {name.split("/")[0] for name in changers} == {"tasks"}


def test_a_phase_changes_only_by_a_transition():
    assert files_with(r"\bphase=") == {"model/task/task.py", "tasks/estimate.py"}  # where a task begins


def test_the_plugin_has_the_number_of_this_wiring():
    assert f"const WIRING = {WIRING};" in (PACKAGE.parent / "hooks/plugin/hooks/relay.js").read_text()


def files_with(pattern):
    paths = [path for path in PACKAGE.rglob("*.py") if re.search(pattern, path.read_text(encoding="utf-8"))]
    return {path.relative_to(PACKAGE).as_posix() for path in paths}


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
    payload = json.dumps(world.payload(hook_event_name=event, step="called", wiring=WIRING))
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
