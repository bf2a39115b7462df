"""Works out this user's habits from their task history. Nothing is stored: history is the only truth."""

from collections.abc import Callable, Sequence
from statistics import median
from typing import NamedTuple

from claude_task.model.cost.conversation import novelty
from claude_task.model.forecast.averages import follow
from claude_task.model.forecast.bad_case import hi_factor
from claude_task.model.forecast.habits import Habits, adjusted_guess
from claude_task.model.forecast.usual_agents import model_shares, usual_run, usual_run_by_type
from claude_task.model.task.outcome import Lesson, Outcome

PRIOR = Habits()
REMEMBERED_TASKS = 300

# These two and the inertias below were chosen on the replay of eight recorded accounts (docs/figures.md).
DEFAULT_ALPHA = 0.04
ALIKE_CONTEXT = 1_000  # tokens. Tasks that start this alike are often the same command or routine.


class Inertia(NamedTuple):
    """How many tasks it takes to move a figure, at the default alpha."""

    overall: float
    same_effort: float
    same_session: float
    same_start: float
    largest_step: float  # see `follow`


# Turn counts are far noisier than turn sizes, so they move more slowly.
COUNTS = Inertia(overall=10, same_effort=12, same_session=12, same_start=5, largest_step=1.7)
SIZES = Inertia(overall=1, same_effort=3, same_session=8, same_start=8, largest_step=3)


class Occasion(NamedTuple):
    """The task being estimated."""

    session: str = ""
    effort: str = ""
    context_at_prompt: float = 0


def calibrate(seeds: list[Lesson], history: list[Outcome], alpha: float, occasion: Occasion) -> Habits:
    """`seeds` come from before claude-task first ran; `history` is oldest first."""
    history = history[-REMEMBERED_TASKS:]
    learn = _Learner(history, alpha, occasion).learn

    seeded_new_tokens = []
    seeded_output_tokens = []
    for seed in seeds:
        if seed.turn:
            seeded_new_tokens.append(seed.turn.new / novelty(seed.turn.context))
            seeded_output_tokens.append(seed.turn.output)

    lessons = list(seeds)
    calibrated = 0
    for task in history:
        lessons.append(task.lesson)
        if task.lesson.turn or task.lesson.agents:
            calibrated += 1

    runs = []
    workflow_sizes = []
    for lesson in lessons:
        runs += lesson.agents
        workflow_sizes += lesson.workflow_sizes
    agent = usual_run(PRIOR.agent, runs, alpha)

    return Habits(
        turns_per_guess=learn(PRIOR.turns_per_guess, _turns_per_guess, COUNTS),
        turns_per_min=learn(PRIOR.turns_per_min, _turns_per_min, SIZES),
        pace=learn(PRIOR.pace, _pace, COUNTS),
        new_tokens=learn(PRIOR.new_tokens, _new_tokens, SIZES, seeded_new_tokens),
        output_tokens=learn(PRIOR.output_tokens, _output_tokens, SIZES, seeded_output_tokens),
        agent=agent,
        agent_by_type=usual_run_by_type(agent, runs, alpha),
        agent_models=model_shares(PRIOR.agent, runs, alpha),
        workflow_agents=round(median(workflow_sizes or [PRIOR.workflow_agents])),
        hi_factor=hi_factor(PRIOR.hi_factor, history),
        calibrated=calibrated,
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
        seeds: Sequence[float] = (),
    ) -> float:
        """The figure over all tasks, then nudged by those that are like the one being estimated."""
        overall = [seed for seed in seeds if seed]
        same_effort = []
        same_session = []
        same_start = []
        for task in self.history:
            value = figure(task)
            if not value:
                continue
            overall.append(value)
            if task.quote.effort != self.occasion.effort:
                continue
            same_effort.append(value)
            if task.session == self.occasion.session:
                same_session.append(value)
            if abs(task.quote.context_at_prompt - self.occasion.context_at_prompt) < ALIKE_CONTEXT:
                same_start.append(value)

        scale = DEFAULT_ALPHA / self.alpha
        level = follow(prior, overall, self.alpha, inertia.overall * scale, inertia.largest_step)
        nudge_alpha = min(1, 2 * self.alpha)
        for trust, alike in (
            (inertia.same_effort, same_effort),
            (inertia.same_session, same_session),
            (inertia.same_start, same_start),
        ):
            already_counted = len(alike) == len(overall)
            if not already_counted:
                level = follow(level, alike, nudge_alpha, trust * scale, inertia.largest_step)
        return level


def _turns_per_guess(task: Outcome) -> float | None:
    if task.lesson.complete and task.actual.turns and task.request.turns:
        guess = adjusted_guess(task.request.turns, task.request.agents > 0, task.quote.look_turns)
        return task.actual.turns / guess
    return None


def _turns_per_min(task: Outcome) -> float | None:
    if task.lesson.complete and task.actual.turns and task.request.minutes:
        return task.actual.turns / task.request.minutes
    return None


def _pace(task: Outcome) -> float | None:
    if task.actual.turns and task.actual.minutes >= 1:
        return task.actual.turns / task.actual.minutes
    return None


def _new_tokens(task: Outcome) -> float | None:
    if task.lesson.turn:
        return task.lesson.turn.new / novelty(task.lesson.turn.context)
    return None


def _output_tokens(task: Outcome) -> float | None:
    if task.lesson.turn:
        return task.lesson.turn.output
    return None
