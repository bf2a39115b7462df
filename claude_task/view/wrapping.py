"""Breaks a message into lines. `textwrap` counts characters, and needs spaces, which Japanese lacks."""

import re

from claude_task.view.text import width

JAPANESE = "\u3000-\u9fff\uff00-\uffef"
# A line may end after a word or after any Japanese character, but must not begin with a closing mark.
UNBREAKABLE = re.compile(f" *[(「]*(?:[{JAPANESE}]|[^ {JAPANESE}]+)[、。」ー):]*")


def wrap(text: str, cells: int) -> list[str]:
    """A word that is longer than a line, such as a path, stays whole."""
    lines = [""]
    for piece in UNBREAKABLE.findall(text):
        if lines[-1] and width(lines[-1] + piece) > cells:
            lines.append(piece.lstrip(" "))
        else:
            lines[-1] += piece
    return lines
