"""Sleeping until a reset. Each loop goes by the wall clock, since a laptop's timers stop when it sleeps."""

import time

from claude_task.client.environment import is_client_running
from claude_task.model.limits.readings import RESET_MARGIN_SECONDS
from claude_task.store import sessions
from claude_task.store.home import Home
from claude_task.store.summary import load_summary

POLL_SECONDS = 1
LONGEST_RELAYED_SLEEP = 540  # the plugin gives one call ten minutes at most, and then calls again


def sleep_until_due(home: Home, session: str) -> bool:
    """Returns False as soon as the session's task is not parked, or another waiter has taken over."""
    if not _parked_until(home, session):
        return False
    started_at = time.time()
    token = sessions.claim_waiter(home, session, started_at)
    while until := _parked_until(home, session):
        has_ended = sessions.ended_at(home, session) >= started_at or not is_client_running()
        if has_ended or sessions.waiter_token(home, session) != token:
            return False
        if time.time() >= until + RESET_MARGIN_SECONDS:
            return True
        time.sleep(POLL_SECONDS)
    return False


def sleep_while_held(home: Home, workflow: str) -> None:
    started_at = time.time()
    while abs(time.time() - started_at) < LONGEST_RELAYED_SLEEP:
        hold = load_summary(home).holds.get(workflow)
        if hold is None or time.time() >= hold.until:
            return
        if sessions.ended_at(home, hold.session) >= hold.since or not is_client_running():
            return
        time.sleep(POLL_SECONDS)


def _parked_until(home: Home, session: str) -> float | None:
    banner = load_summary(home).banners.get(session)
    if banner is None:
        return None
    return banner.parked_until
