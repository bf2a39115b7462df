"""Colour by a limit's thresholds, for the status line, which has no time to import a library for it."""

import os

from claude_task.model.limits.limit import Limit
from claude_task.view.text import width

CODES = {"yellow": 33, "red": 31}
DEFAULT_CODE = 39


def colour_of(limit: Limit, used: float) -> str:
    """Empty while there is nothing to look at."""
    if used >= limit.refuse_at:
        return "red"
    if used >= limit.confirm_at:
        return "yellow"
    return ""


def painted(text: str, colour: str) -> str:
    if not colour or os.environ.get("NO_COLOR"):
        return text
    return f"\x1b[{CODES[colour]}m{text}\x1b[{DEFAULT_CODE}m"


def painted_width(text: str) -> int:
    for code in (*CODES.values(), DEFAULT_CODE):
        text = text.replace(f"\x1b[{code}m", "")
    return width(text)
