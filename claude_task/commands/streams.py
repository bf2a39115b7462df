"""Standard streams."""

import sys
from io import TextIOWrapper


def use_utf8() -> None:
    """Claude Code reads UTF-8, whatever the system's code page is."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
