"""A settled task, as the results of `--done` and `history` hold it."""

from dataclasses import dataclass
from typing import Annotated

from claude_task.model.stop import Verdict
from claude_task.model.task.outcome import Ending, Fate, Outcome
from claude_task.view.results.base import About


@dataclass(kw_only=True)
class Measured:
    turns: Annotated[int | None, About("Main turns; null with no transcript.")]
    agents: Annotated[int | None, About("Subagents; null with no transcript.")]
    minutes: Annotated[float, About("How long the work took.")]
    usd: Annotated[float | None, About("The cost at list prices; null if it was not measured.")]
    agents_usd: Annotated[float, About("The subagents' part of the cost.")]
    billed_usd: Annotated[float, About("The part of the cost that no plan paid for, such as extra usage.")]
    rise: Annotated[dict[str, float], About("By limit: points that the meter rose, whoever caused it.")]
    points: Annotated[dict[str, float], About("By limit: the task's own points.")]


@dataclass(kw_only=True)
class Quoted:
    verdict: Annotated[Verdict, About("The verdict before the work.")]
    turns: Annotated[float, About("The declared turns, or the expected ones if none were declared.")]
    expected_turns: Annotated[float, About("Turns after correction by past tasks.")]
    minutes: Annotated[float | None, About("The declared minutes.")]
    agents: Annotated[int, About("The declared subagents.")]
    usd: Annotated[float, About("The expected cost.")]
    usd_high: Annotated[float, About("The cost in the bad case.")]
    points: Annotated[dict[str, float], About("By limit: the expected points.")]


@dataclass(kw_only=True)
class SettledTask:
    description: Annotated[str, About("The task, as declared.")]
    session: Annotated[str, About("The Claude Code session.")]
    started_at: Annotated[float, About("When it began, in epoch seconds.")]
    ended_at: Annotated[float, About("When it ended, in epoch seconds.")]
    ending: Annotated[Ending, About("What closed it.")]
    outcome: Annotated[Fate, About("What happened to the work.")]
    bad_case_held: Annotated[bool | None, About("Null if it ended early, still under its bad case.")]
    complete: Annotated[bool, About("Whether its turns are those of the declared work, no more or less.")]
    actual: Annotated[Measured, About("What it took.")]
    estimate: Annotated[Quoted, About("What was forecast.")]


def settled_task(outcome: Outcome) -> SettledTask:
    request, quote = outcome.request, outcome.quote
    actual = outcome.actual
    return SettledTask(
        description=request.description,
        session=outcome.session,
        started_at=outcome.started_at,
        ended_at=outcome.ended_at,
        ending=outcome.ending,
        outcome=outcome.fate,
        bad_case_held=outcome.bad_case_held,
        complete=outcome.lesson.complete,
        actual=Measured(
            turns=actual.turns,
            agents=actual.agents,
            minutes=actual.minutes,
            usd=actual.usd,
            agents_usd=actual.agents_usd,
            billed_usd=actual.billed_usd,
            rise=actual.rise,
            points=actual.points,
        ),
        estimate=Quoted(
            verdict=quote.verdict,
            turns=outcome.guessed_turns,
            expected_turns=quote.turns,
            minutes=request.minutes,
            agents=request.agents,
            usd=quote.usd,
            usd_high=quote.usd_high,
            points=quote.points,
        ),
    )
