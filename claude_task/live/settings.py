"""Picks up an edit to config.toml, so that a new line holds from the next prompt on."""

from claude_task.live.failing_open import HOOK, attempt
from claude_task.model.summary import Summary
from claude_task.store.home import Home
from claude_task.store.summary import config_checksum, load_summary, mentions_a_budget
lazy from claude_task.tasks.opening import read_books, viewed


def current_summary(home: Home, session: str, now: float) -> Summary:
    summary = load_summary(home)
    if summary.config_checksum == config_checksum(home):
        return summary
    stale = summary._replace(
        has_typo=True, has_unread_budget=not summary.rules.budgets and mentions_a_budget(home)
    )
    return attempt(HOOK, lambda: viewed(read_books(home, session, now)).workspace.summary, stale)
