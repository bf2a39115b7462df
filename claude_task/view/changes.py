"""What `install` or `uninstall` is about to do. A diff could show a secret from settings.json."""

import os
import textwrap

from claude_task.setup.changes import Changes
from claude_task.setup.receipt import Receipt
from claude_task.view.layout import SCREEN
from claude_task.view.text import say


def as_text(changes: Changes, settings_path: str, memory_path: str) -> list[str]:
    details = {}
    if changes.receipt:
        details[settings_path] = _settings_details(changes, changes.receipt)
        details[memory_path] = [say("install.import")]
    lines = []
    for path, text in changes.writes.items():
        lines.append(_action(path, text))
        for detail in details.get(path, []):
            lines += textwrap.wrap(
                detail, SCREEN, initial_indent=" " * 8, subsequent_indent=" " * 10, break_long_words=False
            )
    if changes.receipt and not changes.version:
        lines.append(say("install.no_client"))
    return lines


def _action(path: str, text: str | None) -> str:
    if text is None:
        return say("install.delete", path=path)
    if os.path.exists(path):
        return say("install.change", path=path)
    return say("install.create", path=path)


def _settings_details(changes: Changes, receipt: Receipt) -> list[str]:
    details = []
    if changes.chained:
        details.append(say("install.chained"))
    else:
        details.append(say("install.statusline"))
    details.append(say("install.hooks", events=", ".join(changes.events)))
    values: dict[str, list[str]] = {}
    for addition in receipt.added:
        values.setdefault(".".join(addition.keys), []).append(addition.value)
    for setting, added in values.items():
        details.append(say("install.entry", setting=setting, value=", ".join(added)))
    return details
