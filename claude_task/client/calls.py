"""Calls to claude-task within a shell command that Claude runs."""

import re

LONGEST_COMMAND = 10_000
CALL = r"(?:^|[;&|(\n])\s*(?:\w+=\S*\s+)*(?:\S*/)?claude-task\s+([^\n;&|]*)"
HARMLESS = r"^(status|history|report|doctor|demo)\s*($|-|\d>)|(^|\s)(--dry-run|--help|--version)(\s|$)"


def changes_a_task(command: str) -> bool:
    """Whether a shell command runs claude-task in a way that opens, settles or approves something."""
    calls = re.findall(CALL, command[:LONGEST_COMMAND])
    return any(not re.search(HARMLESS, arguments) for arguments in calls)
