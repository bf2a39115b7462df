"""The status line and the hooks must never disturb Claude Code, whatever goes wrong."""

import time
from collections.abc import Callable

from claude_task.client.environment import claude_folder
from claude_task.store.home import find_home
lazy from claude_task.errors import UserError
lazy from claude_task.store.errorlog import log_error
lazy from claude_task.view.text import explain

HOOK = "hook"  # as the error log names it


def attempt[Result](source: str, action: Callable[[], Result], fallback: Result) -> Result:
    try:
        return action()
    except UserError as error:
        _log(source, explain(error, "en"))  # the log is quoted in JSON
    except Exception as error:
        _log(source, f"{type(error).__name__}: {error}")
    return fallback


def _log(source: str, problem: str) -> None:
    try:
        log_error(find_home(claude_folder()), source, problem, time.time())
    except Exception:  # not even the log can be found
        return
