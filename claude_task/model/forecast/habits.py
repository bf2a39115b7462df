"""How this user works. The defaults are the priors: medians of recorded work on eight accounts."""

from msgspec import Struct

from claude_task.model.task.outcome import AgentRun

# All fitted to the same recorded work.
TYPICAL_TURNS = 12
BIG_GUESS = 20
BIG_GUESS_FALLOFF = 0.35
LARGEST_DISCOUNT = 0.5
EXTRA_TURNS_WITH_AGENTS = 1.4
EXTRA_PER_LOOK_TURN = 0.03  # a share of the guess
LONGEST_LOOK = 6  # turns; CLAUDE.md asks for the estimate by then


class Habits(Struct, frozen=True):
    turns_per_guess: float = 1
    turns_per_min: float = 1  # per declared minute
    pace: float = 3.3  # turns a real minute
    new_tokens: float = 1_500  # a turn, at the typical context
    output_tokens: float = 600
    agent: AgentRun = AgentRun("", "", new=45_000, cache_read=500_000, output=6_000, report=1_400, turns=14)
    agent_by_type: dict[str, AgentRun] = {}
    agent_models: dict[str, float] = {}  # shares; the key "" is the main conversation's model
    workflow_agents: int = 4
    hi_factor: float = 3
    calibrated: int = 0


def adjusted_guess(declared: float, with_agents: bool, look_turns: int) -> float:
    """The guess without the errors that all users' guesses share.

    Big guesses run high. Work that needed a long look runs longer than guessed, and work with subagents
    takes extra turns to brief them and read back.
    """
    turns = declared * (1 + EXTRA_PER_LOOK_TURN * min(look_turns, LONGEST_LOOK))
    if declared > BIG_GUESS:
        turns *= max(LARGEST_DISCOUNT, float((declared / BIG_GUESS) ** -BIG_GUESS_FALLOFF))
    if with_agents:
        turns *= EXTRA_TURNS_WITH_AGENTS
    return turns
