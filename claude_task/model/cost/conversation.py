"""What one more turn of a conversation costs. The forecast and the light path both price turns here."""

from typing import NamedTuple

from claude_task.model.cost.cost import Corrections, Cost
from claude_task.model.cost.load import cost_of
from claude_task.model.cost.prices import Price, Tokens
from claude_task.model.session import Snapshot, context_limit_for

FRESH_CONTEXT = 25_000  # the system prompt, tools and instructions
SUMMARY_TOKENS = 5_000
COMPACTED_CONTEXT = FRESH_CONTEXT + SUMMARY_TOKENS

# Observed on Claude Code 2.1.358: it compacts this far short of a window, which by default it caps.
COMPACTION_MARGIN = 33_000
SUMMARY_RESERVE = 20_000  # the part of that margin which it leaves out when it takes a percentage
USUAL_COMPACTION_POINT = 400_000 - COMPACTION_MARGIN
# The client goes by an estimate of the next request, so a context can pass the point by about one turn.
OVERSHOOT = 20_000

# Fitted to recorded work: new tokens a turn fall as a power of the context, between these two sizes.
TYPICAL_CONTEXT = 70_000
NEW_TOKENS_FALLOFF = 0.45
SMALL_CONTEXT = 20_000
LARGE_CONTEXT = 400_000


class Conversation(NamedTuple):
    model: str
    context: float = FRESH_CONTEXT
    context_limit: float = 200_000
    effort: str = ""
    fast: bool = False
    cold: bool = False  # the next turn has to write the whole context to the cache
    cache_lasts_an_hour: bool = True
    look_turns: int = 0  # taken since the prompt, before Claude asked for an estimate
    look_tokens: float = 0  # what they added to the context
    compacts_at: float = USUAL_COMPACTION_POINT  # by the settings, or as last seen

    @property
    def compaction_point(self) -> float:
        """A context that is well past the point that we assumed shows that it does not hold."""
        full = self.context_limit - COMPACTION_MARGIN
        if self.context > self.compacts_at + OVERSHOOT:
            return full
        return min(self.compacts_at, full)

    @property
    def context_at_prompt(self) -> float:
        return self.context - self.look_tokens


def conversation_of(snapshot: Snapshot, cold: bool) -> Conversation:
    context = snapshot.context
    if not context and snapshot.usd:  # the client reports zeros just after a compaction
        context = COMPACTED_CONTEXT
    return Conversation(
        model=snapshot.model,
        context=context or FRESH_CONTEXT,
        context_limit=snapshot.context_limit or context_limit_for(snapshot.context),
        effort=snapshot.effort,
        fast=snapshot.fast,
        cold=cold,
        cache_lasts_an_hour=snapshot.cache_lasts_an_hour,
    )


class TurnPricer(NamedTuple):
    """Prices the requests of one conversation."""

    conversation: Conversation
    price: Price
    corrections: Corrections

    def turn(self, context: float, new: float, output: float) -> Cost:
        """A turn re-reads the context, and adds `new` tokens to it."""
        return self.request(context, written=new, read=context, output=output)

    def rebuild(self) -> Cost:
        """What a cold cache adds to the next turn."""
        if not self.conversation.cold:
            return Cost()
        return self.request(self.conversation.context, written=self.conversation.context)

    def compaction(self, context: float) -> Cost:
        return self.turn(context, COMPACTED_CONTEXT, SUMMARY_TOKENS)

    def request(self, context: float, written: float, read: float = 0, output: float = 0) -> Cost:
        tokens = Tokens.written(written, self.conversation.cache_lasts_an_hour)
        tokens = tokens._replace(cache_read=read, output=output)
        return cost_of(self.price, tokens, self.corrections, context, self.conversation.fast)


def new_tokens_at(context: float, at_typical_context: float) -> float:
    return at_typical_context * novelty(context)


def novelty(context: float) -> float:
    """A short conversation still has its files to read, so each of its turns adds more."""
    size = min(max(context, SMALL_CONTEXT), LARGE_CONTEXT)
    return float((size / TYPICAL_CONTEXT) ** -NEW_TOKENS_FALLOFF)


def cache_seconds(lasts_an_hour: bool) -> int:
    if lasts_an_hour:
        return 3600
    return 300
