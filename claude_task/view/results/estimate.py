"""The result of an estimate."""

from dataclasses import dataclass
from typing import Annotated, Literal

from claude_task.model.decision.alternatives import Kind
from claude_task.model.decision.judgement import Judgement
from claude_task.model.decision.projection import Projection, Range
from claude_task.model.decision.verdict import Override
from claude_task.model.stop import Verdict
from claude_task.tasks.estimate import Estimate, NoReading
from claude_task.view.results.base import About, Result
from claude_task.view.results.pace import WeekPace, week_pace


@dataclass(kw_only=True)
class Cases:
    expected: Annotated[float, About("The expected case.")]
    high: Annotated[float, About("The bad case (P90), which the verdict uses.")]


@dataclass(kw_only=True)
class ProjectedWindow:
    verdict: Annotated[Verdict, About("The verdict for this limit alone.")]
    unit: Annotated[
        Literal["points", "dollars"], About("Of every amount here: a plan's percent, or a budget's.")
    ]
    stops_at: Annotated[float, About("Where work stops: 100 less any reserve, or the budget.")]
    used: Annotated[float, About("Used now, with local spend since the reading.")]
    read_at: Annotated[float, About("When the meter was read, in epoch seconds.")]
    resets_at: Annotated[int, About("When the window resets, in epoch seconds.")]
    points: Annotated[Cases | None, About("Percentage points that the task takes; null with no rate.")]
    after: Annotated[Cases | None, About("Percent used after the task; null with no rate.")]
    others: Annotated[float, About("Points that other running work still expects to spend.")]
    after_reset: Annotated[float, About("Points of the bad case that fall into the next window.")]
    at_most: Annotated[float | None, About("With no rate, a measured bound on the percent after.")]


@dataclass(kw_only=True)
class PlanVerdict:
    verdict: Annotated[Verdict, About("Whether the task fits.")]
    proceed: Annotated[bool, About("Whether the task may start without asking.")]
    usd: Annotated[Cases, About("The cost at list prices.")]
    windows: Annotated[dict[str, ProjectedWindow], About("By the name of each limit that has a reading.")]


@dataclass(kw_only=True)
class OtherPlan(PlanVerdict):
    kind: Annotated[Kind, About("What to change.")]
    value: Annotated[float | str | None, About("An amount, a model family, or epoch seconds to wait until.")]


@dataclass(kw_only=True)
class Turns:
    declared: Annotated[float | None, About("As given with --turns.")]
    expected: Annotated[float, About("After correction by past tasks.")]


@dataclass(kw_only=True)
class PricedAgent:
    type: Annotated[str | None, About("The subagent's type, if one was named.")]
    model: Annotated[str | None, About("The model that it runs on, if known.")]
    usd: Annotated[float, About("Its expected cost.")]


@dataclass(kw_only=True)
class EstimateResult(PlanVerdict, Result):
    """Whether a task fits, and what it should cost."""

    override: Annotated[Override | None, About("Why the task may start in spite of its verdict.")]
    retry_at: Annotated[float | None, About("A near reset after which it could start, in epoch seconds.")]
    parked_until: Annotated[float | None, About("When the session is woken, if the task was parked.")]
    description: Annotated[str, About("The task, as declared.")]
    session: Annotated[str | None, About("The Claude Code session, if there is one.")]
    model: Annotated[str, About("The model that main turns are priced at.")]
    context: Annotated[float, About("Tokens in the conversation at the start.")]
    cold_cache: Annotated[bool, About("Whether the first turn must write the context again.")]
    turns: Annotated[Turns, About("Responses in the main conversation.")]
    agents: Annotated[list[PricedAgent], About("One for each declared subagent.")]
    too_many_agents: Annotated[bool, About("Whether the number of subagents alone calls for asking.")]
    unknown_because: Annotated[NoReading | Literal["no_rate"] | None, About("Why the verdict is unknown.")]
    guessed_prices: Annotated[list[str], About("Unlisted models, priced as their family's newest.")]
    fable_cap_unchecked: Annotated[bool, About("Whether the task uses Fable, whose own cap is not checked.")]
    not_recorded_in: Annotated[str | None, About("The state folder, if it could not be written.")]
    pace: Annotated[WeekPace | None, About("Whether the week will last; null with no weekly reading.")]
    alternatives: Annotated[list[OtherPlan], About("Other ways to do the task, with milder verdicts.")]


def estimate_result(estimate: Estimate) -> EstimateResult:
    plan, forecast, decision = estimate.judged.workload, estimate.judged.forecast, estimate.judged.decision
    agents = []
    for agent, cost in zip(plan.agents, forecast.agents, strict=True):
        agents.append(PricedAgent(type=agent.type or None, model=agent.model or None, usd=cost.usd))
    alternatives = []
    for alternative in estimate.alternatives:
        verdict = _plan_verdict(alternative.judged)
        alternatives.append(OtherPlan(**vars(verdict), kind=alternative.kind, value=alternative.value))
    return EstimateResult(
        **vars(_plan_verdict(estimate.judged)),
        override=decision.override,
        retry_at=decision.retry_at,
        parked_until=estimate.parked_until,
        description=estimate.request.description,
        session=estimate.session or None,
        model=plan.conversation.model,
        context=plan.conversation.context,
        cold_cache=plan.conversation.cold,
        turns=Turns(declared=plan.turns, expected=forecast.turns),
        agents=agents,
        too_many_agents=decision.too_many_agents,
        unknown_because=_unknown_because(estimate),
        guessed_prices=estimate.guessed_prices,
        fable_cap_unchecked=estimate.uses_fable,
        not_recorded_in=estimate.unsaved_in or None,
        pace=week_pace(estimate.pace),
        alternatives=alternatives,
    )


def _unknown_because(estimate: Estimate) -> NoReading | Literal["no_rate"] | None:
    if estimate.judged.decision.verdict != "unknown":
        return None
    return estimate.no_reading or "no_rate"


def _plan_verdict(judged: Judgement) -> PlanVerdict:
    forecast, decision = judged.forecast, judged.decision
    return PlanVerdict(
        verdict=decision.verdict,
        proceed=decision.proceed,
        usd=Cases(expected=forecast.expected.usd, high=forecast.high.usd),
        windows={name: _window(projection) for name, projection in decision.windows.items()},
    )


def _window(projection: Projection) -> ProjectedWindow:
    return ProjectedWindow(
        verdict=projection.verdict,
        unit=projection.limit.unit,
        stops_at=projection.limit.stops_at,
        used=projection.standing.used,
        read_at=projection.standing.reading.at,
        resets_at=round(projection.standing.resets_at),
        points=_cases(projection.points),
        after=_cases(projection.after),
        others=projection.others,
        after_reset=projection.after_reset,
        at_most=projection.at_most,
    )


def _cases(both: Range | None) -> Cases | None:
    if both is None:
        return None
    return Cases(expected=both.expected, high=both.high)
