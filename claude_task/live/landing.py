"""The per-turn hook: tells the model, once, that a limit is close."""

from claude_task.client.events import Prompt, Turn
from claude_task.live.pricing import pricer_for
from claude_task.model.cost.conversation import new_tokens_at
from claude_task.model.cost.load import Cost
from claude_task.model.limits.landing import Burn, Landing, extended, find_landing
from claude_task.model.limits.limit import FULL
from claude_task.model.session import Snapshot, Watch
from claude_task.model.summary import Summary
from claude_task.store import sessions
from claude_task.store.home import Home
from claude_task.store.readings import load_latest


def watch_turn(home: Home, event: Prompt | Turn, summary: Summary, now: float) -> Landing | None:
    watch = sessions.load_watch(home, event.session, event.agent)
    watch = watch._replace(at=now, model=event.model or watch.model)
    if isinstance(event, Prompt):
        watch = watch._replace(prompt_at=now, trail={})
        if event.by_human:
            watch = watch._replace(told_until=0)

    turn, rebuild = _next_turn(event, sessions.load_snapshot(home, event.session), summary, now)
    trails = {}
    to_tell = None
    for window, reading in load_latest(home).items():
        trails[window] = extended(watch.trail.get(window, []), reading.used)
        rate = summary.rates.get(window, 0)
        burn = Burn(rate * reading.limit.spend(turn), rate * reading.limit.spend(rebuild))
        landing = find_landing(reading, trails[window], burn, now)
        if landing and not to_tell and not _was_told(watch, landing, now):
            to_tell = landing

    if to_tell:
        watch = _told(watch, to_tell)
    sessions.save_watch(home, event.session, event.agent, watch._replace(trail=trails))
    return to_tell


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
    event: Prompt | Turn, snapshot: Snapshot | None, summary: Summary, now: float
) -> tuple[Cost, Cost]:
    """A usual turn, and a cold cache. Subagents' sizes are unknown, so the conversation's stands in."""
    if not snapshot or not summary.rates:
        return Cost(), Cost()
    conversation = snapshot.conversation(cold=isinstance(event, Prompt) and snapshot.is_cold(now))
    pricer = pricer_for(conversation._replace(model=event.model or snapshot.model), summary)
    new_tokens = new_tokens_at(conversation.context, summary.turn_new)
    return pricer.turn(conversation.context, new_tokens, summary.turn_output), pricer.rebuild()
