"""Who runs a command: Claude, in one of its sessions, or someone at a terminal."""

import os
from typing import NamedTuple

from claude_task.client.environment import HEADLESS_ENTRYPOINTS, clean, current_job, is_attended

SESSION_VARIABLE = "CC_SID"  # as `--session`


class Caller(NamedTuple):
    folder: str
    session: str = ""
    is_claude: bool = False  # so the turn that runs this command has just warmed the cache
    attended: bool = True
    headless: bool = False
    has_waited: bool = False  # since that turn, so the cache may have gone cold after all
    has_a_key: bool = False  # in its environment or settings; known only of a job
    job: str = ""  # the id of the job that it is part of


def find_caller(session: str | None = None) -> Caller:
    own_session = os.environ.get("CLAUDE_CODE_SESSION_ID", "")
    session = session or os.environ.get(SESSION_VARIABLE) or own_session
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
