"""What `install` or `uninstall` is about to do. A diff could show a secret from settings.json."""

import os
import textwrap

from claude_task.setup.installing import Changes
from claude_task.view.layout import SCREEN
from claude_task.view.text import say


def as_text(changes: Changes, settings_path: str, memory_path: str) -> list[str]:
    details = (
        {settings_path: _settings(changes), memory_path: [say("install.import")]} if changes.receipt else {}
    )
    lines = []
    for path, text in changes.writes.items():
        action = "delete" if text is None else "change" if os.path.exists(path) else "create"
        lines.append(say(f"install.{action}", path=path))
        for detail in details.get(path, []):
            lines += textwrap.wrap(
                detail, SCREEN, initial_indent=" " * 8, subsequent_indent=" " * 10, break_long_words=False
            )
    if changes.receipt and not changes.version:
        lines.append(say("install.no_client"))
    return lines


def _settings(changes: Changes) -> list[str]:
    added = changes.receipt.added if changes.receipt else []
    return [
        say("install.chained" if changes.chained else "install.statusline"),
        say("install.hooks", events=", ".join(changes.events)),
        *(say("install.entry", setting=".".join(keys), value=value) for *keys, value in added),
    ]
