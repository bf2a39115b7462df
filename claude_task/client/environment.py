"""What Claude Code tells a command through its environment."""

import os
import re

type Version = tuple[int, ...]

JOB_VARIABLE = "CLAUDE_TASK_JOB"
HEADLESS_ENTRYPOINTS = ("sdk-cli", "sdk-ts", "sdk-py")


def claude_folder() -> str:
    return os.path.abspath(os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude"))


def as_subject(folder: str) -> str:
    """One spelling for each folder, which those of all within it begin with."""
    return os.path.join(os.path.normcase(os.path.realpath(folder)), "")


def is_attended() -> bool:
    return os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") != "0"


def current_job() -> str:
    return os.environ.get(JOB_VARIABLE, "")


def parse_version(text: str) -> Version:
    """Empty if `text` holds none."""
    version = re.search(r"(\d+)\.(\d+)\.(\d+)", text)
    if version is None:
        return ()
    return int(version[1]), int(version[2]), int(version[3])


def clean(text: str) -> str:
    """Arguments, paths and JSON can all carry lone surrogates, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()
