"""Halts work at a reserve or a budget. Only the user's yes, or the end of the period, lifts a halt."""

from claude_task.live.outlook import Outlook
from claude_task.model.limits.rules import Halt, Rules, has_reached


def take_halts(outlook: Outlook, rules: Rules, now: float) -> list[Halt]:
    """They are noted in the watch, since a yes covers what was shown."""
    halts = []
    levels = {}
    for name, reading in outlook.readings.items():
        if has_reached(outlook.limits[name], reading, now):
            halts.append(Halt(outlook.limits[name], reading, rules.lift_for(reading).up_to))
            levels[name] = reading.level
    outlook.watch = outlook.watch._replace(halts=levels)
    return halts
