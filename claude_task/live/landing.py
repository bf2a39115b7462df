"""The per-turn hook: tells the model, once, that a limit is close."""

from typing import NamedTuple

from claude_task.client.events import LimitHit, Prompt, Stop, Turn
from claude_task.live.pricing import pricer_for
from claude_task.model.cost.conversation import new_tokens_at
from claude_task.model.cost.load import Cost
from claude_task.model.limits.accounts import FIRST, Account, account_named
from claude_task.model.limits.landing import Burn, Landing, extended, find_landing
from claude_task.model.limits.limit import FULL
from claude_task.model.limits.readings import Readings
from claude_task.model.session import Snapshot, Watch
from claude_task.model.summary import Rates, Summary
from claude_task.store import sessions
from claude_task.store.accounts import load_accounts
from claude_task.store.home import Home


class Reopened(NamedTuple):
    """The window that a notice spoke of has reset. The model may be reading that notice only now."""

    readings: Readings


def watch_turn(home: Home, event: Prompt | Turn, summary: Summary, now: float) -> Landing | Reopened | None:
    watch = sessions.load_watch(home, event.session, event.agent)
    watch = watch._replace(at=now, model=event.model or watch.model)
    if isinstance(event, Prompt):
        watch = watch._replace(prompt_at=now, trail={})
        if is_typed(event, watch):
            watch = watch._replace(told_until=0)

    snapshot = sessions.load_snapshot(home, event.session) or Snapshot(event.session, now)
    account = Account(FIRST)
    if not snapshot.is_off_plan:
        account = account_named(load_accounts(home, now), snapshot.account)
    rates = summary.accounts.get(account.id, Rates())
    turn, rebuild = _next_turn(event, snapshot, summary, rates, now)

    trails = {}
    notice: Landing | Reopened | None = None
    for window, reading in account.readings_in_force(now).items():
        trails[window] = extended(watch.trail.get(window, []), reading.used)
        rate = rates.by_window.get(window, 0)
        burn = Burn(rate * reading.limit.spend(turn), rate * reading.limit.spend(rebuild))
        landing = find_landing(reading, trails[window], burn, now)
        if landing and not notice and not _was_told(watch, landing, now):
            notice = landing
            watch = _told(watch, landing)

    if 0 < watch.locked_out_until <= now:
        watch = watch._replace(locked_out_until=0)
        notice = notice or Reopened(account.readings)
    if isinstance(event, Turn):  # the reading at a prompt may be hours old, so it starts no pace
        watch = watch._replace(trail=trails)
    sessions.save_watch(home, event.session, event.agent, watch)
    return notice


def is_typed(prompt: Prompt, watch: Watch) -> bool:
    return not prompt.is_from_client and prompt.fingerprint not in watch.scheduled


def note_schedule(home: Home, stop: Stop, now: float) -> None:
    """A scheduled prompt arrives looking like a typed one, so it has to be known in advance."""
    watch = sessions.load_watch(home, stop.session)
    if watch.scheduled != stop.scheduled:
        sessions.save_watch(home, stop.session, "", watch._replace(at=now, scheduled=stop.scheduled))


def note_limit_hit(home: Home, event: LimitHit, now: float) -> None:
    watch = sessions.load_watch(home, event.session)
    until = max(watch.told_until, watch.told_full_until)
    if until > now:
        sessions.save_watch(home, event.session, "", watch._replace(locked_out_until=until))


def _was_told(watch: Watch, landing: Landing, now: float) -> bool:
    # On extra usage the meter stays full for hours, which is worth saying only once.
    if landing.reading.used >= FULL and now < watch.told_full_until:
        return True
    return now < watch.told_until


def _told(watch: Watch, landing: Landing) -> Watch:
    if landing.reading.used >= FULL:
        watch = watch._replace(told_full_until=landing.reading.resets_at)
    return watch._replace(told_until=landing.reading.resets_at)


def _next_turn(
    event: Prompt | Turn, snapshot: Snapshot, summary: Summary, rates: Rates, now: float
) -> tuple[Cost, Cost]:
    """A usual turn, and a cold cache. Subagents' sizes are unknown, so the conversation's stands in."""
    if not snapshot.usd or not rates.by_window:
        return Cost(), Cost()
    conversation = snapshot.conversation(cold=isinstance(event, Prompt) and snapshot.is_cold(now))
    conversation = conversation._replace(model=event.model or snapshot.model)
    pricer = pricer_for(conversation, summary, rates.corrections)
    new_tokens = new_tokens_at(conversation.context, summary.turn_new)
    return pricer.turn(conversation.context, new_tokens, summary.turn_output), pricer.rebuild()
