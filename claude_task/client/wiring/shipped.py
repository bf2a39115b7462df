"""What `install` puts into Claude Code: the files under statusline/ and hooks/, made to fit this machine."""

import json
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from claude_task.client.environment import Version, parse_version
from claude_task.client.transcripts.projects import find_transcripts
from claude_task.client.wiring.dialects import fill, local_dialect

_PACKAGE = Path(__file__).resolve().parents[2]
ROOT = _PACKAGE / "shipped"  # in a wheel
if not ROOT.is_dir():
    ROOT = _PACKAGE.parent  # in a checkout
# A wheel also puts the scripts where the path has no version of Python, which pipx and uv may change.
_SHARED = [folder / "share" / "claude-task" for folder in _PACKAGE.parents[:4]]
_SCRIPT_ROOT = next((folder for folder in _SHARED if (folder / "hooks").is_dir()), ROOT)
STATUSLINE_SCRIPT = _SCRIPT_ROOT / "statusline" / "claude_task_statusline.py"
HOOK_SCRIPT = _SCRIPT_ROOT / "hooks" / "claude_task_hook.py"
HOOK_PROGRAM = "claude-task-hook"
SCRIPTS = {"claude-task-statusline": STATUSLINE_SCRIPT, HOOK_PROGRAM: HOOK_SCRIPT}  # as templates name them
INSTRUCTIONS = {"en": "CLAUDE.md.example", "ja": "CLAUDE.ja.md.example"}

OLDEST_CLIENT = (2, 1, 152)  # the first with PostToolBatch
EVENT_SINCE: dict[str, Version] = {"Interrupt": (2, 1, 340)}  # an unknown event raises a blocking dialog
MODULES_SINCE = (2, 1, 290)
SESSIONS_ASKED = 5
TAIL_BYTES = 100_000  # of a transcript; its last rows name the client


def client_version(claude: str) -> Version:
    """Empty when there is neither a `claude` to ask, nor a session that has run."""
    return _version_on_path() or _version_last_run(claude)


def next_floor(version: Version) -> Version:
    """The first later version for which there is more to wire. Empty if this one takes everything."""
    floors = [MODULES_SINCE, *EVENT_SINCE.values()]
    return min((floor for floor in floors if floor > version), default=())


def _version_last_run(claude: str) -> Version:
    """The oldest of the latest few, since an IDE and a terminal may each have a client of their own."""
    versions = []
    newest_last = sorted(find_transcripts(claude), key=lambda transcript: transcript.modified)
    for transcript in newest_last[-SESSIONS_ASKED:]:
        with suppress(OSError), open(transcript.path, "rb") as file:
            file.seek(max(0, transcript.size - TAIL_BYTES))
            for version in re.findall(rb'[,{]"version":"([\d.]+)"', file.read())[-1:]:
                versions.append(parse_version(version.decode()))
    return min(versions, default=())


def _version_on_path() -> Version:
    try:
        process = subprocess.run(
            [shutil.which("claude") or "claude", "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=15,
        )
    except OSError, subprocess.TimeoutExpired:
        return ()
    return parse_version(process.stdout.decode(errors="replace"))


def takes_plugin(version: Version) -> bool:
    """With no `claude` to ask, the client is an IDE's or the desktop app's, where only the plugin reports."""
    return not version or version >= MODULES_SINCE


def location(script: Path) -> dict[str, str]:
    """Absolute, because hooks may get a minimal PATH."""
    return {"python": Path(sys.executable).as_posix(), "script": script.as_posix()}


def command_line(script: Path) -> list[str]:
    paths = location(script)
    return [paths["python"], "-E", paths["script"]]  # -E keeps a project's PYTHONPATH out


def statusline_entry(their_command: str = "") -> dict[str, Any]:
    entry: dict[str, Any] = json.loads((ROOT / "statusline" / "settings.json").read_bytes())["statusLine"]
    dialect = local_dialect()
    form = dialect.call
    if their_command:
        form = dialect.both_lines
        del entry["refreshInterval"]  # each refresh ends the one before, so a slow line would never show
    entry["command"] = fill(form, dialect, location(STATUSLINE_SCRIPT) | {"theirs": their_command})
    return entry


def hook_entries(version: Version) -> dict[str, list[dict[str, Any]]]:
    """The groups of hooks that this version can run, by event."""
    template = json.loads((ROOT / "hooks" / "hooks.json").read_bytes())
    hooks: dict[str, list[dict[str, Any]]] = {}
    for event, groups in template["hooks"].items():
        if version >= EVENT_SINCE.get(event, ()):
            hooks[event] = [group | {"hooks": list(map(_stored_hook, group["hooks"]))} for group in groups]
    return hooks


def plugin_files() -> dict[str, str]:
    """The plugin, by path within it."""
    folder = ROOT / "hooks" / "plugin"
    texts = {}
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            text = path.read_text(encoding="utf-8")
            for name, script in SCRIPTS.items():
                text = text.replace(json.dumps([name]), json.dumps(command_line(script)))
            texts[path.relative_to(folder).as_posix()] = text
    return texts


def instructions(language: str) -> str:
    return (ROOT / INSTRUCTIONS[language]).read_text(encoding="utf-8")


def _stored_hook(template: dict[str, Any]) -> dict[str, Any]:
    dialect = local_dialect()
    command = fill(dialect.hook, dialect, location(HOOK_SCRIPT) | {"arguments": ""})
    return template | {"command": command} | dialect.hook_keys
