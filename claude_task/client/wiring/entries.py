"""Tells our entries in Claude Code's settings from everyone else's."""

from typing import Any, NamedTuple

from claude_task.client.payload import Payload
from claude_task.client.settings.files import Settings
from claude_task.client.wiring.dialects import fill
from claude_task.client.wiring.stored import mentions_us, our_part


class Hook(NamedTuple):
    event: str
    matcher: str
    entry: dict[str, Any]  # within the settings, not a copy

    @property
    def purpose(self) -> tuple[str, str, str]:
        """What tells one of our hooks from the others, wherever the package lies."""
        part = our_part(self.entry["command"])
        arguments = ""
        if part:
            arguments = part.slots.get("arguments", "")
        return self.event, self.matcher, arguments


def is_ours(entry: Payload) -> bool:
    """Whether a status line or a hook runs claude-task, alone or among other things."""
    return mentions_us(entry["command"].text())


def own_part(command: str) -> str:
    """The bare call of our script: no one else's command, no arguments, and nothing that hides a failure."""
    part = our_part(command)
    if part is None:
        return command
    if "program" in part.slots:
        return part.slots["program"]
    return fill(part.dialect.call, part.dialect, part.slots)


def chained_command(command: str) -> str:
    """The status line that is shown above ours, if any."""
    part = our_part(command)
    if part is None:
        return ""
    return part.slots.get("theirs", "")


def statusline_command(settings: Settings) -> str:
    return Payload(settings)["statusLine"]["command"].text()


def has_our_statusline(settings: Settings) -> bool:
    return is_ours(Payload(settings)["statusLine"])


def has_other_statusline(settings: Settings) -> bool:
    return bool(settings.get("statusLine")) and not has_our_statusline(settings)


def our_hook_entries(settings: Settings) -> list[Hook]:
    events = settings.get("hooks")
    if not isinstance(events, dict):
        return []
    hooks = []
    for event, groups in events.items():
        for group in Payload(groups).each():
            for entry in group["hooks"].each():
                if is_ours(entry):
                    hooks.append(Hook(event, group["matcher"].text(), entry.value))
    return hooks


def our_hooks(settings: Settings) -> dict[str, list[str]]:
    """Our commands, by event."""
    commands: dict[str, list[str]] = {}
    for hook in our_hook_entries(settings):
        commands.setdefault(hook.event, []).append(hook.entry["command"])
    return commands
