"""Runs a stored command the way Claude Code does."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from claude_task.client.environment import claude_folder
from claude_task.client.payload import Payload
from claude_task.client.settings.files import parse_settings, read_text, user_settings_path

BASH_VARIABLE = "CLAUDE_CODE_GIT_BASH_PATH"


def shell_command(command: str) -> list[str]:
    shell = posix_shell()
    if shell:
        return [shell, "-c", command]
    return [shutil.which("pwsh") or "powershell", "-NoProfile", "-NonInteractive", "-Command", command]


def posix_shell() -> str | None:
    """None on a Windows without Git Bash, where the client turns to PowerShell."""
    if os.name == "posix":
        return "/bin/sh"
    return git_bash()


def git_bash() -> str | None:
    """Looks where the client does. That is never PATH, whose `bash` may be WSL's."""
    path = user_settings_path(claude_folder())
    settings = Payload(parse_settings(read_text(path), path))
    candidates = [Path(settings["env"][BASH_VARIABLE].text() or os.environ.get(BASH_VARIABLE, ""))]
    for variable in ("PROGRAMFILES", "PROGRAMFILES(X86)"):
        if variable in os.environ:
            candidates.append(Path(os.environ[variable], "Git", "bin", "bash.exe"))
    git = shutil.which("git")
    if git:
        candidates.append(Path(git).parent.parent / "bin" / "bash.exe")
    for candidate in candidates:
        if candidate.is_file():
            return str(candidate)
    return None


def run_trial(
    command: str, claude: str, variables: dict[str, str], seconds: float
) -> subprocess.CompletedProcess[bytes]:
    """Run a hook or a status line on a harmless event, as a client whose config folder is `claude`."""
    payload = {"session_id": "doctor", "hook_event_name": "Stop"}
    return subprocess.run(
        shell_command(command),
        input=json.dumps(payload).encode(),
        capture_output=True,
        env=os.environ | variables | {"CLAUDE_CONFIG_DIR": claude},
        timeout=seconds,
    )
