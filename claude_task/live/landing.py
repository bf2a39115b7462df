"""The per-turn hook: tells the model, once, that a limit is close."""

from claude_task.client.events import Event
from claude_task.model.cost.load import corrected_load
from claude_task.model.cost.prices import Tokens
from claude_task.model.limits.landing import Burn, Landing, extended, landing
from claude_task.model.limits.readings import FULL
from claude_task.model.live import Snapshot, Summary, Watch
from claude_task.store import live
from claude_task.store.home import Home
from claude_task.store.prices import load_prices


def watch_turn(home: Home, event: Event, summary: Summary, now: float) -> Landing | None:
    limits, snapshot = live.load_limits(home), live.load_snapshot(home, event.session)
    watch = live.load_watch(home, event.session, event.agent)
    watch = watch._replace(at=now, model=event.model or watch.model)
    if event.kind == "prompt":
        watch = watch._replace(prompt_at=now, trail={}, told_until=0 if event.by_human else watch.told_until)
    trail = {name: extended(watch.trail.get(name, []), reading.used) for name, reading in limits.items()}
    turn, rebuild = _loads(event, snapshot, summary, now)
    found = None
    for name, reading in limits.items():
        rate = summary.rates.get(name, 0)
        near = landing(reading, trail[name], Burn(rate * turn, rate * rebuild), now)
        if near and not found and not _was_told(watch, near, now):
            found = near
    if found and found.reading.used >= FULL:
        watch = watch._replace(told_full_until=found.reading.resets_at)
    if found:
        watch = watch._replace(told_until=found.reading.resets_at)
    live.save_watch(home, event.session, event.agent, watch._replace(trail=trail))
    return found


def _was_told(watch: Watch, near: Landing, now: float) -> bool:
    # On extra usage the meter stays full for hours, which is worth saying only once.
    return now < watch.told_until or (near.reading.used >= FULL and now < watch.told_full_until)


def _loads(event: Event, snapshot: Snapshot | None, summary: Summary, now: float) -> tuple[float, float]:
    """Of a usual turn, and of a cold cache. Subagents' sizes are unknown, so the conversation's stands in."""
    if not snapshot or snapshot.fast or not summary.rates:
        return 0, 0
    price = load_prices(summary.prices)[event.model or snapshot.model]
    turn = Tokens(write_1h=summary.turn_new, cache_read=snapshot.context, output=summary.turn_output)
    rebuild = Tokens(write_1h=snapshot.context if event.kind == "prompt" and snapshot.is_cold(now) else 0)
    corrections = summary.corrections
    return corrected_load(price, turn, corrections), corrected_load(price, rebuild, corrections)
