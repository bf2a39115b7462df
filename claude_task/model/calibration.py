"""This user's habits, worked out from their task history."""

from collections.abc import Iterable
from math import exp, log
from statistics import median, quantiles

from msgspec import Struct

from claude_task.model.records import AgentRun, Lesson, Outcome, TurnSize

REMEMBERED_TASKS = 300

# Priors, from recorded work on eight accounts. See docs/how-it-works.md.
TYPICAL_GUESS, GUESS_DAMPING = 12, 0.88
TURNS_PER_GUESS, TURNS_WITH_AGENTS = 1.05, 1.25
TYPICAL_CONTEXT, NEW_TOKENS_FALLOFF = 70_000, 0.35
NEW_TOKENS, OUTPUT_TOKENS = 1_900, 680
PACE = 3.3  # turns a real minute
HI_FACTOR = 3.0
AGENT = AgentRun("", "", new=45_000, cache_read=500_000, output=6_000, report=1_400, turns=14)
WORKFLOW_AGENTS = 4

# How many tasks' worth of trust each prior gets, at the default alpha. Turn counts are far noisier than
# turn sizes, so they move more slowly.
GUESS_TRUST, SIZE_TRUST, HI_FACTOR_TRUST = 8, 1, 30
SESSION_GUESS_TRUST, SESSION_SIZE_TRUST = 5, 2
DEFAULT_ALPHA, SESSION_ALPHA = 0.05, 0.2
LARGEST_STEP = 1.1  # in log units: one freak task counts as three times the norm, no more


class Habits(Struct, frozen=True):
    turns_per_guess: float = TURNS_PER_GUESS
    turns_per_min: float = 1  # per declared minute
    pace: float = PACE
    new_tokens: float = NEW_TOKENS  # a turn, at the typical context
    output_tokens: float = OUTPUT_TOKENS
    agent: AgentRun = AGENT
    agent_by_type: dict[str, AgentRun] = {}
    agent_models: dict[str, float] = {}  # shares; the key "" is the main conversation's model
    workflow_agents: int = WORKFLOW_AGENTS
    hi_factor: float = HI_FACTOR
    calibrated: int = 0

    def new_tokens_at(self, context: float) -> float:
        return self.new_tokens * _novelty(context)


def damped(declared: float, with_agents: bool) -> float:
    """Big guesses run high, and work with subagents takes extra turns to brief them and read back."""
    turns: float = TYPICAL_GUESS * (declared / TYPICAL_GUESS) ** GUESS_DAMPING
    return turns * (TURNS_WITH_AGENTS if with_agents else 1)


def calibrate(
    seeds: list[Lesson], history: list[Outcome], alpha: float, session: str = "", effort: str = ""
) -> Habits:
    """`seeds` come from before claude-task was installed; `history` is oldest first."""
    history = history[-REMEMBERED_TASKS:]
    lessons = seeds + [task.lesson for task in history]
    complete = [task for task in history if task.lesson.complete]
    new_tokens, output_tokens = _turn_size(seeds, history, alpha, session, effort)
    runs = [run for lesson in lessons for run in lesson.agents]
    agent = _usual_run(AGENT, runs, alpha)
    by_type = {
        kind: _usual_run(agent, [r for r in runs if r.type == kind], alpha) for kind in {r.type for r in runs}
    }
    workflows = [size for lesson in lessons for size in lesson.workflow_sizes]
    per_minute = [
        t.actual.turns / t.request.minutes for t in complete if t.actual.turns and t.request.minutes
    ]
    paces = [t.actual.turns / t.actual.minutes for t in history if t.actual.turns and t.actual.minutes >= 1]
    return Habits(
        turns_per_guess=_turns_per_guess(complete, alpha, session),
        turns_per_min=_follow(1, per_minute, alpha, _trust(SIZE_TRUST, alpha)),
        pace=_follow(PACE, paces, alpha, _trust(GUESS_TRUST, alpha)),
        new_tokens=new_tokens,
        output_tokens=output_tokens,
        agent=agent,
        agent_by_type=by_type,
        agent_models=_model_shares(runs, alpha),
        workflow_agents=round(median(workflows)) if workflows else WORKFLOW_AGENTS,
        hi_factor=_hi_factor(complete),
        calibrated=sum(bool(task.lesson.turn or task.lesson.agents) for task in history),
    )


def p90(values: list[float]) -> float:
    return quantiles(values, n=10, method="inclusive")[-1] if values[1:] else values[0]


def _follow(prior: float, values: Iterable[float], alpha: float, trust: float) -> float:
    """An EMA on a log scale, so that it tracks the median. The prior counts as `trust` values at first."""
    level = log(prior)
    for value in values:
        trust = trust * (1 - alpha) + 1
        level += max(-LARGEST_STEP, min(LARGEST_STEP, log(value) - level)) / trust
    return exp(level)


def _trust(at_default: float, alpha: float) -> float:
    return at_default * DEFAULT_ALPHA / alpha


def _novelty(context: float) -> float:
    """A short conversation still has its files to read, so each of its turns adds more."""
    return float((min(max(context, 20_000), 400_000) / TYPICAL_CONTEXT) ** -NEW_TOKENS_FALLOFF)


def _turns_per_guess(complete: list[Outcome], alpha: float, session: str) -> float:
    ratios = [
        (task.session, task.actual.turns / damped(task.request.turns, task.request.agents > 0))
        for task in complete
        if task.actual.turns and task.request.turns
    ]
    usual = _follow(TURNS_PER_GUESS, (ratio for _, ratio in ratios), alpha, _trust(GUESS_TRUST, alpha))
    here = (ratio for where, ratio in ratios if where == session)
    return _follow(usual, here, SESSION_ALPHA / 2, SESSION_GUESS_TRUST)


def _turn_size(
    seeds: list[Lesson], history: list[Outcome], alpha: float, session: str, effort: str
) -> tuple[float, float]:
    """New and output tokens of a turn: this user's, nudged by work at this effort and in this session."""

    def follow(
        start: tuple[float, float], turns: list[TurnSize], alpha: float, trust: float
    ) -> tuple[float, float]:
        new = _follow(start[0], (max(1, turn.new) / _novelty(turn.context) for turn in turns), alpha, trust)
        return new, _follow(start[1], (max(1, turn.output) for turn in turns), alpha, trust)

    measured = [(task, task.lesson.turn) for task in history if task.lesson.turn]
    everything = [seed.turn for seed in seeds if seed.turn] + [turn for _, turn in measured]
    size = follow((NEW_TOKENS, OUTPUT_TOKENS), everything, alpha, _trust(SIZE_TRUST, alpha))
    at_effort = [turn for task, turn in measured if task.estimate.effort == effort]
    if len(at_effort) < len(measured):
        size = follow(size, at_effort, alpha, SESSION_SIZE_TRUST)
    here = [turn for task, turn in measured if (task.session, task.estimate.effort) == (session, effort)]
    return follow(size, here, SESSION_ALPHA, SESSION_SIZE_TRUST)


def _weights(count: int, alpha: float) -> list[float]:
    """EMA weights, adding up to 1, for a prior that counts as one value and the `count` values after it."""
    weights = [(1 - alpha) ** age for age in range(count, -1, -1)]
    total = sum(weights)
    return [weight / total for weight in weights]


def _usual_run(prior: AgentRun, runs: list[AgentRun], alpha: float) -> AgentRun:
    """Plain means, not medians: the runs of a fan-out add up, big ones included."""
    weighted = list(zip(_weights(len(runs), alpha), [prior, *runs], strict=True))
    new, cache_read, output, report, turns = (
        sum(weight * getattr(run, field) for weight, run in weighted)
        for field in ("new", "cache_read", "output", "report", "turns")
    )
    return AgentRun("", "", new, cache_read, output, report, max(1, round(turns)))


def _model_shares(runs: list[AgentRun], alpha: float) -> dict[str, float]:
    shares: dict[str, float] = {}
    for weight, run in zip(_weights(len(runs), alpha), [AGENT, *runs], strict=True):
        shares[run.model] = shares.get(run.model, 0) + weight
    return shares


def _hi_factor(complete: list[Outcome]) -> float:
    """The P90 of actual over expected, outliers included, shrunk toward the prior while history is short."""
    ratios = [
        # Overruns are restated as those of a task without agents, whose spread is 1.
        max(1, 1 + (task.actual.usd / task.estimate.usd - 1) / task.estimate.spread)
        for task in complete
        if task.actual.usd and task.lesson.as_priced
    ]
    if not ratios:
        return HI_FACTOR
    share = len(ratios) / (len(ratios) + HI_FACTOR_TRUST)
    return exp(share * log(p90(ratios)) + (1 - share) * log(HI_FACTOR))
