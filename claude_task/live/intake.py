"""Takes in what a session reports: its readings, and under a budget its cost."""

from claude_task.client.payload import Payload
from claude_task.client.protocol import status
from claude_task.live.capture import capture
from claude_task.model.limits.purse import BILLED, Stay
from claude_task.model.limits.readings import Readings
from claude_task.model.session import Snapshot
from claude_task.model.summary import Summary
from claude_task.store.home import Home
from claude_task.store.sessions import load_snapshot
lazy from claude_task.live.billing import note_counter


def take_in_usage(
    home: Home, session: str, usage: Payload, summary: Summary, now: float, model: str = ""
) -> Snapshot:
    """The limits and the cost, as the plugin reports them. They are returned even if they cannot be saved."""
    known = load_snapshot(home, session) or Snapshot(session, at=0)
    seen = status.from_measure(usage, known, now)
    if model and not known.model_name:  # no status line says
        seen = seen._replace(model=model)
    try:
        record(home, seen, known if known.at else None, summary)
    except OSError:
        if seen.usd > known.usd and not seen.sent:
            seen = seen._replace(stays=[Stay(0, BILLED)])
        return seen._replace(responded_at=now)
    return load_snapshot(home, session) or seen


def record(home: Home, seen: Snapshot, known: Snapshot | None, summary: Summary) -> Readings | None:
    readings = capture(home, seen, known)
    if summary.rules.budgets:
        note_counter(home, seen, known, summary)
    return readings
