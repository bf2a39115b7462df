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
ROOT = _PACKAGE / "shipped"  # in a wheel
if not ROOT.is_dir():
    ROOT = _PACKAGE.parent  # in a checkout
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
        process = subprocess.run(
            [shutil.which("claude") or "claude", "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=15,
        )
    except (OSError, subprocess.TimeoutExpired):
        return ()
    version = re.search(rb"(\d+)\.(\d+)\.(\d+)", process.stdout)
    if version is None:
        return ()
    return int(version[1]), int(version[2]), int(version[3])


def command_line(script: Path) -> list[str]:
    # Absolute, because hooks may get a minimal PATH. -E keeps a project's PYTHONPATH out.
    return [Path(sys.executable).as_posix(), "-E", script.as_posix()]


def statusline_entry() -> dict[str, Any]:
    entry: dict[str, Any] = json.loads((ROOT / "statusline" / "settings.json").read_bytes())["statusLine"]
    return entry | {"command": shlex.join(command_line(STATUSLINE_SCRIPT))}


def hook_entries(version: Version) -> dict[str, list[dict[str, Any]]]:
    command = shlex.join(command_line(HOOK_SCRIPT)) + FAIL_OPEN
    template = (ROOT / "hooks" / "hooks.json").read_text(encoding="utf-8")
    wiring = json.loads(template.replace('"claude-task-hook"', json.dumps(command)))
    hooks = {}
    for event, groups in wiring["hooks"].items():
        if version >= EVENT_SINCE.get(event, ()):
            hooks[event] = groups
    if "PostToolBatch" not in hooks:  # then every tool call has to stand in for it
        del hooks["PostToolUse"][0]["matcher"]
    return hooks


def plugin_files() -> dict[str, str]:
    """The plugin that forwards limits where no status line runs, by path within it."""
    command = json.dumps(command_line(STATUSLINE_SCRIPT))
    texts = {}
    for name in (".claude-plugin/plugin.json", "hooks/hooks.json", "hooks/register.js"):
        template = (ROOT / "hooks" / "plugin" / name).read_text(encoding="utf-8")
        texts[name] = template.replace('["claude-task-statusline"]', command)
    return texts


def instructions(language: str) -> str:
    return (ROOT / INSTRUCTIONS[language]).read_text(encoding="utf-8")
