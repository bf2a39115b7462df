"""Adds the line that imports our instructions to the user's CLAUDE.md, and takes it out again."""

import os
import re

from claude_task.client.settings.files import BOM, line_ending, read_text

INSTRUCTIONS_PATH = "claude-task/CLAUDE.md"
FRONTMATTER = r"---\r?\n(?s:.*?)\n---[ \t]*\r?\n"
# Blocks in which the client follows no import. Unless closed, each runs to the end of the file.
BLOCK_START = re.compile(
    r"^[ \t]*(?P<fence>`{3,}(?!.*`)|~{3,})|^[ \t]*<(?P<tag>pre|script|style|textarea)\b|<!--", re.MULTILINE
)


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
    """The text of the CLAUDE.md at `path`, with our import as its last paragraph, or else its first."""
    newline = line_ending(text)
    if _ends_inside_a_block(text):
        top = re.split(rf"\A({BOM}?(?:{FRONTMATTER})?)", text, maxsplit=1)[1]
        return top + import_line(path) + 2 * newline + text.removeprefix(top)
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
    text = re.sub(rf"\A({BOM}?(?:{FRONTMATTER})?){line}\r?\n", r"\1", text)
    return re.sub(rf"({gap_before_last_line})?({line_start}){line}", "", text, flags=re.MULTILINE)


def has_live_import(text: str, path: str) -> bool:
    """Whether the client will follow our import in this text of the CLAUDE.md at `path`."""
    above = ""
    for line in text.removeprefix(BOM).splitlines(keepends=True):
        if line.rstrip() == import_line(path) and not _ends_inside_a_block(above):
            return True
        above += line
    return False


def has_instructions(claude: str) -> bool:
    """Whether our instructions are in place, and imported."""
    path = user_memory_path(claude)
    is_in_place = os.path.exists(os.path.join(claude, INSTRUCTIONS_PATH))
    return is_in_place and has_live_import(read_text(path) or "", path)


def _ends_inside_a_block(text: str) -> bool:
    rest = text.removeprefix(BOM)
    while start := BLOCK_START.search(rest):
        if start["fence"]:
            closing = rf"\n {{0,3}}{start['fence']}+[ \t\r]*$"
        elif start["tag"]:
            closing = f"</{start['tag']}>"
        else:
            closing = "-->"
        end = re.compile(closing, re.MULTILINE).search(rest, start.end())
        if end is None:
            return True
        rest = rest[end.end() :]
    return False
