"""Adds the line that imports our instructions to the user's CLAUDE.md, and takes it out again."""

import os
import re

from claude_task.client.settings import BOM, line_ending, read_text

INSTRUCTIONS_PATH = "claude-task/CLAUDE.md"


def user_memory_path(claude: str) -> str:
    return os.path.join(claude, "CLAUDE.md")


def import_line(path: str) -> str:
    """The line by which the CLAUDE.md at `path` imports our instructions."""
    if not os.path.islink(path):
        return f"@{INSTRUCTIONS_PATH}"
    # A relative import would start from wherever the link leads.
    target = os.path.join(os.path.dirname(path), INSTRUCTIONS_PATH)
    return "@" + target.replace(os.sep, "/").replace(" ", "\\ ")


def with_import(text: str, path: str) -> str:
    """The text of the CLAUDE.md at `path`, with our import as its last paragraph."""
    newline = line_ending(text)
    if text in ("", BOM):
        gap = ""
    elif text.endswith("\n"):
        gap = newline
    else:
        gap = 2 * newline
    return text + gap + import_line(path) + newline


def without_import(text: str) -> str:
    line = rf"@(\S.*/)?{re.escape(INSTRUCTIONS_PATH)}[ \t]*(\r?\n|\Z)"
    gap_before_last_line = rf"^\r?\n(?={line}\Z)"
    line_start = rf"^|(?<={BOM})"
    return re.sub(rf"({gap_before_last_line})?({line_start}){line}", "", text, flags=re.MULTILINE)


def has_instructions(claude: str) -> bool:
    """Whether our instructions are in place, and imported."""
    text = read_text(user_memory_path(claude)) or ""
    return os.path.exists(os.path.join(claude, INSTRUCTIONS_PATH)) and without_import(text) != text
