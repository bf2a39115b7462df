"""`claude-task-hook --wait`: runs in the background after every stop, and wakes a parked task's session."""

import sys
import time

from claude_task.client.payload import Payload
from claude_task.client.protocol.answers import WAKE
from claude_task.client.protocol.events import Stop, parse_event
from claude_task.commands.streams import use_utf8
from claude_task.live.waiting import sleep_until_due
from claude_task.store.home import Home
from claude_task.store.summary import load_summary
from claude_task.store.unshown import leave_line
from claude_task.view.text import use_language

TURN_TAKING_SECONDS = 20  # a task that was parked earlier, and does not wake by then, has lost its waiter


def wait(home: Home, payload: Payload) -> int:
    stop = parse_event(payload)
    if not isinstance(stop, Stop) or not sleep_until_due(home, stop.session):
        return 0
    from claude_task.stops.parking import NotYet, wake
    from claude_task.view.verdict_line import verdict_line
    from claude_task.view.waiting import woken_line

    use_utf8()
    use_language(load_summary(home).language)
    out_of_turn_from = time.monotonic() + TURN_TAKING_SECONDS
    while True:
        try:
            estimate = wake(home, stop.session, time.time(), in_turn=time.monotonic() < out_of_turn_from)
            break
        except NotYet:
            time.sleep(1)
    if estimate is None:
        return 0
    leave_line(home, stop.session, "wake-up", verdict_line(estimate), estimate.now)
    print(woken_line(estimate), file=sys.stderr, flush=True)
    return WAKE
