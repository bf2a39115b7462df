"""What `install` puts into Claude Code: the files under statusline/ and hooks/, made to fit this machine."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

Version = tuple[int, ...]

_PACKAGE = Path(__file__).resolve().parent.parent
ROOT = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent  # a wheel, or a checkout
STATUSLINE_SCRIPT = ROOT / "statusline" / "claude_task_statusline.py"
HOOK_SCRIPT = ROOT / "hooks" / "claude_task_hook.py"
FAIL_OPEN = " || true"  # Python exits 2 when its script is gone, and to Claude Code 2 means "block"
INSTRUCTIONS = {"en": "CLAUDE.md.example", "ja": "CLAUDE.ja.md.example"}

# An event that the client does not know raises a blocking dialog. These are the earliest versions known
# to have each; the events not listed are long-standing.
EVENT_SINCE: dict[str, Version] = {
    "SubagentStart": (2, 1, 78),
    "PostToolUseFailure": (2, 1, 78),
    "StopFailure": (2, 1, 78),
    "PostToolBatch": (2, 1, 152),
    "Interrupt": (2, 1, 358),
}
MODULES_SINCE = (2, 1, 358)


def client_version() -> Version:
    """Empty when there is no `claude` to ask."""
    try:
        said = subprocess.run(
            [shutil.which("claude") or "claude", "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=15,
        )
    except (OSError, subprocess.TimeoutExpired):
        return ()
    version = re.search(rb"(\d+)\.(\d+)\.(\d+)", said.stdout)
    return tuple(map(int, version.groups())) if version else ()


def command_line(script: Path) -> list[str]:
    # Absolute, because hooks may get a minimal PATH. -E keeps a project's PYTHONPATH out.
    return [Path(sys.executable).as_posix(), "-E", script.as_posix()]


def statusline_entry() -> dict[str, Any]:
    entry: dict[str, Any] = json.loads((ROOT / "statusline" / "settings.json").read_bytes())["statusLine"]
    return entry | {"command": shlex.join(command_line(STATUSLINE_SCRIPT))}


def hook_entries(version: Version) -> dict[str, list[dict[str, Any]]]:
    command = shlex.join(command_line(HOOK_SCRIPT)) + FAIL_OPEN
    wiring = (
        (ROOT / "hooks" / "hooks.json")
        .read_text(encoding="utf-8")
        .replace('"claude-task-hook"', json.dumps(command))
    )
    hooks = {
        event: groups
        for event, groups in json.loads(wiring)["hooks"].items()
        if version >= EVENT_SINCE.get(event, ())
    }
    if "PostToolBatch" not in hooks:  # then every tool call has to stand in for it
        del hooks["PostToolUse"][0]["matcher"]
    return hooks


def plugin_files() -> dict[str, str]:
    """The plugin that forwards limits where no status line runs, by path within it."""
    folder, command = ROOT / "hooks" / "plugin", json.dumps(command_line(STATUSLINE_SCRIPT))
    names = (".claude-plugin/plugin.json", "hooks/hooks.json", "hooks/register.js")
    return {
        name: (folder / name).read_text(encoding="utf-8").replace('["claude-task-statusline"]', command)
        for name in names
    }


def instructions(language: str) -> str:
    return (ROOT / INSTRUCTIONS[language]).read_text(encoding="utf-8")
