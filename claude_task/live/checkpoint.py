"""Whether a request may go out. The plugin asks before each one, and without it the command hooks do."""

from claude_task.live.outlook import Outlook
from claude_task.model.limits.limit import BUDGETS
from claude_task.model.limits.rules import Rules, has_reached
from claude_task.store.accounts import is_probe_due, note_probe
from claude_task.store.home import Home
lazy from claude_task.model.stop import Cause, Stop


def stop_at_a_line(home: Home, outlook: Outlook, rules: Rules, now: float, is_waiting: bool) -> Stop | None:
    """At a reserve or a budget."""
    causes = []
    for name, reading in outlook.readings.items():
        limit = outlook.limits[name]
        if has_reached(limit, reading, now) and outlook.is_subject_to(limit):
            causes.append(rules.cause_at(reading))
    if not causes or (not is_waiting and goes_as_a_probe(home, outlook, causes, now)):
        return None
    return Stop("request", outlook.snapshot.session, outlook.snapshot.session, now, causes)


def goes_as_a_probe(home: Home, outlook: Outlook, causes: list[Cause], now: float) -> bool:
    """An old reading never blocks the request that would refresh it. One goes through each hour."""
    if any(cause.limit in BUDGETS for cause in causes) or not is_probe_due(home, outlook.account, now):
        return False
    try:
        note_probe(home, outlook.account.id, now)
    except OSError:  # or every request would be that one
        return False
    return True
