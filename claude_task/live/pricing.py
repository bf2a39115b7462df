"""Prices a conversation's next turn from the summary alone."""

from claude_task.model.cost.conversation import Conversation, TurnPricer
from claude_task.model.cost.load import Corrections
from claude_task.model.summary import Summary
from claude_task.store.prices import load_prices


def pricer_for(conversation: Conversation, summary: Summary, corrections: Corrections) -> TurnPricer:
    price = load_prices(summary.prices)[conversation.model]
    return TurnPricer(conversation, price, corrections)
