"""Says, once, that a limit is close, and when work has run long enough to be judged again."""

lazy from contextlib import suppress

from claude_task.client.protocol.events import LimitHit, TurnEnd
from claude_task.live.outlook import Outlook
from claude_task.model.limits.landing import Burn, Landing, find_landing
from claude_task.model.limits.limit import FULL
from claude_task.model.session import Snapshot, Watch
from claude_task.store import sessions
from claude_task.store.accounts import account_of, note_extra_usage
from claude_task.store.home import Home

RECHECK_GROWTH = 1.5
FIRST_UNESTIMATED_RECHECK = 8  # turns; Claude is told to estimate by its sixth


def take_landing(outlook: Outlook, burns: dict[str, Burn], is_off: bool, now: float) -> Landing | None:
    """The near limit that this agent has not been told of. It then counts as told."""
    watch = outlook.watch
    for window, reading in outlook.readings.items():
        if is_off and not outlook.limits[window].is_ours:
            continue
        landing = find_landing(outlook.limits[window], reading, burns[window], now)
        if landing and landing.has_filled_the_plan:
            landing = landing._replace(is_paid=outlook.has_extra_usage)
        if landing and not _was_told(watch, landing, now):
            if landing.has_filled_the_plan:
                watch = watch._replace(told_full_until=reading.resets_at)
            if landing.is_paid:
                watch = watch._replace(told_paid_until=reading.resets_at)
            told_near = watch.told_near | {landing.subject: reading.resets_at}
            outlook.watch = watch._replace(told_until=reading.resets_at, told_near=told_near)
            return landing
    return None


def take_extra_usage(outlook: Outlook, now: float) -> bool:
    """Whether work has begun to be paid for out of a budget, and the agent has not been told."""
    if not outlook.is_past_its_plan or not outlook.has_extra_usage or now < outlook.watch.told_paid_until:
        return False
    full_until = max(level.resets_at for level in outlook.snapshot.sent.values() if level.used >= FULL)
    outlook.watch = outlook.watch._replace(
        told_full_until=full_until, told_paid_until=full_until, told_until=0, told_near={}
    )
    return True


def take_reopening(outlook: Outlook, now: float) -> bool:
    """Whether the window that a notice spoke of has reset. The model may be reading that notice only now."""
    if 0 < outlook.watch.locked_out_until <= now:
        outlook.watch = outlook.watch._replace(locked_out_until=0)
        return True
    return False


def is_recheck_due(outlook: Outlook) -> bool:
    work = outlook.watch.work
    spent = outlook.snapshot.usd - work.usd_at_start
    if work.rechecked_usd:
        return spent >= RECHECK_GROWTH * work.rechecked_usd
    if outlook.banner:
        return spent > outlook.banner.usd_high
    return work.turns >= FIRST_UNESTIMATED_RECHECK and spent > 0


def note_recheck(outlook: Outlook) -> None:
    work = outlook.watch.work
    work = work._replace(rechecked_usd=outlook.snapshot.usd - work.usd_at_start)
    outlook.watch = outlook.watch._replace(work=work)


def take_overrun(outlook: Outlook, burns: dict[str, Burn], name: str, resets_at: float, now: float) -> bool:
    """Whether it is news that the rest may not fit that limit. A near limit's own notice says more."""
    work = outlook.watch.work
    if now < work.told_until.get(name, 0):
        return False
    if name in burns and find_landing(outlook.limits[name], outlook.readings[name], burns[name], now):
        return False
    outlook.watch = outlook.watch._replace(work=work._replace(told_until=work.told_until | {name: resets_at}))
    return True


def note_turn_end(home: Home, stop: TurnEnd, now: float) -> None:
    """A scheduled prompt arrives looking like a typed one, so it has to be known in advance."""
    at_rest_since = 0 if stop.awaits_an_answer or stop.running else now
    watch = sessions.load_watch(home, stop.session)
    with suppress(OSError):
        sessions.save_watch(
            home,
            stop.session,
            "",
            watch._replace(at=now, scheduled=stop.scheduled, at_rest_since=at_rest_since),
        )


def note_limit_hit(home: Home, event: LimitHit, now: float) -> None:
    account = account_of(
        home, sessions.load_snapshot(home, event.session) or Snapshot(event.session, now), now
    )
    note_extra_usage(home, account.id, is_on=False)
    watch = sessions.load_watch(home, event.session)
    until = max(watch.told_until, watch.told_full_until)
    if until > now:
        readings = [reading for reading in account.readings.values() if reading.resets_at > now]
        if readings:  # the latest notice may have been of another window
            until = max(readings, key=lambda reading: reading.used).resets_at
        sessions.save_watch(home, event.session, "", watch._replace(locked_out_until=until))


def _was_told(watch: Watch, landing: Landing, now: float) -> bool:
    # On extra usage the meter stays full for hours, which is worth saying only once.
    if landing.is_paid:
        return now < watch.told_paid_until
    if landing.has_filled_the_plan and now < watch.told_full_until:
        return True
    return now < watch.told_near.get(landing.subject, 0)
