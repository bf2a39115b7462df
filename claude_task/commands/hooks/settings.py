"""Picks up an edit to config.toml at the next prompt, so that a new budget holds from that prompt on."""

from claude_task.errors import UserError
from claude_task.model.summary import Summary
from claude_task.store.home import Home
from claude_task.store.summary import config_checksum, load_summary
from claude_task.view.text import explain, say


def current_summary(home: Home, session: str, now: float) -> tuple[Summary, str]:
    """With a line for the user if the file is wrong. The last good settings then stay in force."""
    summary = load_summary(home)
    if summary.config_checksum == config_checksum(home):
        return summary, ""
    from claude_task.tasks.opening import read_books, viewed

    try:
        return viewed(read_books(home, session, now)).workspace.summary, ""
    except UserError as error:
        return summary, say("notice.problem", problem=explain(error))
