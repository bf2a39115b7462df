"""Tells our entries in Claude Code's settings from everyone else's."""

import re
import shlex

from claude_task.client.payload import Payload
from claude_task.client.settings import Settings
from claude_task.client.shipped import FAIL_OPEN
from claude_task.client.status import CHAIN_OPTION

# The scripts that `install` wires, or the entry points that people wire by hand.
OUR_COMMAND = r"claude_task_(hook|statusline)\.py|(^|/)claude-task-(hook|statusline)['\"]?$"


def is_ours(entry: Payload) -> bool:
    """Whether a status line or a hook runs claude-task."""
    return re.search(OUR_COMMAND, own_part(entry["command"].text())) is not None


def own_part(command: str) -> str:
    """A stored command without the status line that it chains to, or the ending that hides its failure."""
    own, _, _ = command.partition(f" {CHAIN_OPTION} ")
    return own.removesuffix(FAIL_OPEN)


def chained_command(command: str) -> str:
    """The status line that ours chains to, if any."""
    _, _, quoted = command.partition(f" {CHAIN_OPTION} ")
    words = shlex.split(quoted)
    if not words:
        return ""
    return words[0]


def statusline_command(settings: Settings) -> str:
    return Payload(settings)["statusLine"]["command"].text()


def has_our_statusline(settings: Settings) -> bool:
    return is_ours(Payload(settings)["statusLine"])


def has_other_statusline(settings: Settings) -> bool:
    return bool(settings.get("statusLine")) and not has_our_statusline(settings)


def our_hooks(settings: Settings) -> dict[str, list[str]]:
    """Our commands, by event."""
    events = settings.get("hooks")
    if not isinstance(events, dict):
        return {}
    commands: dict[str, list[str]] = {}
    for event, groups in events.items():
        for group in Payload(groups).each():
            for hook in group["hooks"].each():
                if is_ours(hook):
                    commands.setdefault(event, []).append(hook["command"].text())
    return commands
