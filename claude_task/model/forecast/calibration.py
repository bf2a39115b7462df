"""Works out this user's habits from their task history. Nothing is stored: history is the only truth."""

from collections import defaultdict
from collections.abc import Callable
from math import exp, inf, log
from statistics import median
from typing import NamedTuple

from claude_task.model.forecast.averages import ema_weights, follow, p90
from claude_task.model.forecast.habits import Habits, discounted, novelty
from claude_task.model.task.records import AgentRun, Lesson, Outcome

PRIOR = Habits()
REMEMBERED_TASKS = 300
DEFAULT_ALPHA = 0.04
ALIKE_CONTEXT = 1_000  # tokens. Tasks that start this alike are often the same command or routine.
USUAL_MISS = 0.72  # the mean size of log(actual / expected) that goes with the prior hi_factor
USUAL_MISS_TRUST, HI_FACTOR_TRUST = 15, 120


class Inertia(NamedTuple):
    """How many tasks it takes to move a figure, at the default alpha."""

    overall: float
    same_effort: float
    same_session: float
    same_start: float
    largest_step: float


# Turn counts are far noisier than turn sizes, so they move more slowly.
COUNTS = Inertia(overall=10, same_effort=12, same_session=12, same_start=5, largest_step=1.7)
SIZES = Inertia(overall=1, same_effort=3, same_session=3, same_start=inf, largest_step=3)


class Occasion(NamedTuple):
    """The task being estimated."""

    session: str = ""
    effort: str = ""
    context: float = 0


def calibrate(seeds: list[Lesson], history: list[Outcome], alpha: float, occasion: Occasion) -> Habits:
    """`seeds` come from before claude-task first ran; `history` is oldest first."""
    history = history[-REMEMBERED_TASKS:]
    learn = _Learner(history, alpha, occasion).learn
    lessons = seeds + [task.lesson for task in history]
    seen = [seed.turn for seed in seeds if seed.turn]
    runs = [run for lesson in lessons for run in lesson.agents]
    agent = _usual_run(PRIOR.agent, runs, alpha)
    workflows = [size for lesson in lessons for size in lesson.workflow_sizes]
    return Habits(
        turns_per_guess=learn(PRIOR.turns_per_guess, _turns_per_guess, COUNTS),
        turns_per_min=learn(PRIOR.turns_per_min, _turns_per_min, SIZES),
        pace=learn(PRIOR.pace, _pace, COUNTS),
        new_tokens=learn(
            PRIOR.new_tokens, _new_tokens, SIZES, [turn.new / novelty(turn.context) for turn in seen]
        ),
        output_tokens=learn(PRIOR.output_tokens, _output_tokens, SIZES, [turn.output for turn in seen]),
        agent=agent,
        agent_by_type={
            kind: _usual_run(agent, [run for run in runs if run.type == kind], alpha)
            for kind in {run.type for run in runs if run.type}
        },
        agent_models=_model_shares(runs, alpha),
        workflow_agents=round(median(workflows)) if workflows else PRIOR.workflow_agents,
        hi_factor=_hi_factor(history),
        calibrated=sum(bool(task.lesson.turn or task.lesson.agents) for task in history),
    )


class _Learner(NamedTuple):
    history: list[Outcome]
    alpha: float
    occasion: Occasion

    def learn(
        self,
        prior: float,
        figure: Callable[[Outcome], float | None],
        inertia: Inertia,
        seeds: list[float] | None = None,
    ) -> float:
        """The figure over all tasks, then nudged by those that are like the one being estimated."""
        measured = [(task, value) for task in self.history if (value := figure(task))]
        values = [*filter(None, seeds or ()), *(value for _, value in measured)]
        scale = DEFAULT_ALPHA / self.alpha
        level = follow(prior, values, self.alpha, inertia.overall * scale, inertia.largest_step)
        session, effort, context = self.occasion
        alike = [(task, value) for task, value in measured if task.quote.effort == effort]
        for trust, nearby in (
            (inertia.same_effort, [value for _, value in alike]),
            (inertia.same_session, [value for task, value in alike if task.session == session]),
            (
                inertia.same_start,
                [v for task, v in alike if abs(task.quote.context - context) < ALIKE_CONTEXT],
            ),
        ):
            if len(nearby) < len(values) and trust < inf:  # else they have all been counted already
                level = follow(level, nearby, min(1, 2 * self.alpha), trust * scale, inertia.largest_step)
        return level


def _turns_per_guess(task: Outcome) -> float | None:
    if task.lesson.complete and task.actual.turns and task.request.turns:
        return task.actual.turns / discounted(task.request.turns, task.request.agents > 0)
    return None


def _turns_per_min(task: Outcome) -> float | None:
    if task.lesson.complete and task.actual.turns and task.request.minutes:
        return task.actual.turns / task.request.minutes
    return None


def _pace(task: Outcome) -> float | None:
    return task.actual.turns / task.actual.minutes if task.actual.turns and task.actual.minutes >= 1 else None


def _new_tokens(task: Outcome) -> float | None:
    return task.lesson.turn.new / novelty(task.lesson.turn.context) if task.lesson.turn else None


def _output_tokens(task: Outcome) -> float | None:
    return task.lesson.turn.output if task.lesson.turn else None


def _usual_run(prior: AgentRun, runs: list[AgentRun], alpha: float) -> AgentRun:
    """Plain means, not medians: the runs of a fan-out add up, big ones included."""
    weighted = list(zip(ema_weights(len(runs), alpha), [prior, *runs], strict=True))
    new, cache_read, output, report, turns = (
        sum(weight * getattr(run, field) for weight, run in weighted)
        for field in ("new", "cache_read", "output", "report", "turns")
    )
    return AgentRun("", "", new, cache_read, output, report, max(1, round(turns)))


def _model_shares(runs: list[AgentRun], alpha: float) -> dict[str, float]:
    shares: dict[str, float] = defaultdict(float)
    for weight, run in zip(ema_weights(len(runs), alpha), [PRIOR.agent, *runs], strict=True):
        shares[run.model] += weight
    return shares


def _hi_factor(history: list[Outcome]) -> float:
    """The P90 of actual over expected, outliers included.

    A P90 needs many tasks. Until then it leans on the prior, widened or narrowed by how far this user's
    forecasts miss on average, which shows much sooner.
    """
    ratios = [
        (task.actual.usd / task.quote.usd, task.quote.spread)
        for task in history
        if task.actual.usd and task.lesson.complete and task.lesson.as_priced
    ]
    if not ratios:
        return PRIOR.hi_factor
    misses = [abs(log(ratio)) for ratio, _ in ratios[-100:]] + [USUAL_MISS] * USUAL_MISS_TRUST
    prior = log(PRIOR.hi_factor) * sum(misses) / len(misses) / USUAL_MISS
    # Each overrun is restated as that of a task without agents, whose spread is 1.
    seen = log(p90([max(1, 1 + (ratio - 1) / spread) for ratio, spread in ratios]))
    share = len(ratios) / (len(ratios) + HI_FACTOR_TRUST)
    return exp(share * seen + (1 - share) * prior)
