"""What Claude Code tells a command through its environment."""

import os
import re
from typing import NamedTuple

from claude_task.model.job import JOB_VARIABLE

Version = tuple[int, ...]

HEADLESS_ENTRYPOINTS = ("sdk-cli", "sdk-ts", "sdk-py")


class Caller(NamedTuple):
    folder: str
    session: str = ""
    is_claude: bool = False  # so the turn that runs this command has just warmed the cache
    attended: bool = True
    headless: bool = False
    has_waited: bool = False  # since that turn, so the cache may have gone cold after all
    has_a_key: bool = False  # in its environment or settings; known only of a job
    job: str = ""  # the id of the job that it is part of


def claude_folder() -> str:
    return os.path.abspath(os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude"))


def find_caller(session: str | None = None) -> Caller:
    own_session = os.environ.get("CLAUDE_CODE_SESSION_ID", "")
    session = session or os.environ.get("CC_SID") or own_session
    is_claude = "CLAUDECODE" in os.environ
    if own_session:
        is_claude = session == own_session
    return Caller(
        folder=clean(os.getcwd()),
        session=clean(session),
        is_claude=is_claude,
        attended=is_attended(),
        job=current_job(),
        headless=os.environ.get("CLAUDE_CODE_ENTRYPOINT") in HEADLESS_ENTRYPOINTS,
    )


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
