"""How this user works. The defaults are the priors, from recorded work on eight accounts."""

from msgspec import Struct

from claude_task.model.task.records import AgentRun

TYPICAL_TURNS = 12
BIG_GUESS, BIG_GUESS_FALLOFF, LARGEST_DISCOUNT = 20, 0.35, 0.5
EXTRA_TURNS_WITH_AGENTS = 1.4
TYPICAL_CONTEXT, NEW_TOKENS_FALLOFF = 70_000, 0.45


class Habits(Struct, frozen=True):
    turns_per_guess: float = 1.1
    turns_per_min: float = 1  # per declared minute
    pace: float = 3.3  # turns a real minute
    new_tokens: float = 1_900  # a turn, at the typical context
    output_tokens: float = 680
    agent: AgentRun = AgentRun("", "", new=45_000, cache_read=500_000, output=6_000, report=1_400, turns=14)
    agent_by_type: dict[str, AgentRun] = {}
    agent_models: dict[str, float] = {}  # shares; the key "" is the main conversation's model
    workflow_agents: int = 4
    hi_factor: float = 3
    calibrated: int = 0

    def new_tokens_at(self, context: float) -> float:
        return self.new_tokens * novelty(context)


def discounted(declared: float, with_agents: bool) -> float:
    """Big guesses run high, and work with subagents takes extra turns to brief them and read back."""
    discount = max(LARGEST_DISCOUNT, min(1, float((declared / BIG_GUESS) ** -BIG_GUESS_FALLOFF)))
    return declared * discount * (EXTRA_TURNS_WITH_AGENTS if with_agents else 1)


def novelty(context: float) -> float:
    """A short conversation still has its files to read, so each of its turns adds more."""
    return float((min(max(context, 20_000), 400_000) / TYPICAL_CONTEXT) ** -NEW_TOKENS_FALLOFF)
