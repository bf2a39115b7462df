"""How fast a session is using up each limit."""

from claude_task.client.environment import current_job
from claude_task.client.protocol.events import Event, Prompt
from claude_task.live.outlook import Outlook
from claude_task.model.cost.conversation import conversation_of, new_tokens_at
from claude_task.model.cost.cost import Cost
from claude_task.model.limits.landing import Burn, extended
from claude_task.model.session import Snapshot
from claude_task.model.summary import Rates, Summary
from claude_task.store.prices import pricer_for


def find_burns(outlook: Outlook, event: Event, summary: Summary, now: float) -> dict[str, Burn]:
    """By limit."""
    rates = summary.accounts.get(outlook.account.id, Rates())
    turn, rebuild = _next_turn(event, outlook.snapshot, summary, rates, now)
    burns = {}
    for name, reading in outlook.readings.items():
        limit = outlook.limits[name]
        trail = extended(limit, outlook.watch.trail.get(name, []), reading.used)
        burns[name] = Burn(trail, rates.amount(limit, turn), rates.amount(limit, rebuild))
    return burns


def _next_turn(
    event: Event, snapshot: Snapshot, summary: Summary, rates: Rates, now: float
) -> tuple[Cost, Cost]:
    """A usual turn, and a cold cache. Subagents' sizes are unknown, so the conversation's stands in."""
    if not (snapshot.usd or current_job()) or not (rates.by_window or summary.rules.budgets):
        return Cost(), Cost()
    conversation = conversation_of(snapshot, cold=isinstance(event, Prompt) and snapshot.is_cold(now))
    conversation = conversation._replace(model=event.model or snapshot.model)
    pricer = pricer_for(conversation, summary.prices, rates.corrections)
    new_tokens = new_tokens_at(conversation.context, summary.turn_new)
    return pricer.turn(conversation.context, new_tokens, summary.turn_output), pricer.rebuild()
