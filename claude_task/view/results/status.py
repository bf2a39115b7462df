"""The result of `status`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from claude_task.model.limits.limit import FIVE_HOURS, WEEK
from claude_task.model.task.phase import State
from claude_task.model.task.task import PauseReason
from claude_task.reports.status import Progress, Status, even_pace
from claude_task.view.results.base import About, Result
from claude_task.view.results.pace import WeekPace, week_pace


@dataclass(kw_only=True)
class CurrentWindow:
    unit: Annotated[
        Literal["points", "dollars"], About("Of every amount here: a plan's percent, or a budget's.")
    ]
    stops_at: Annotated[float, About("Where work stops: 100 less any reserve, or the budget.")]
    reading: Annotated[float, About("Used at the meter's last reading.")]
    read_at: Annotated[float, About("When the meter was read, in epoch seconds.")]
    used: Annotated[float, About("Used now, with local spend since the reading.")]
    even: Annotated[float, About("What would be used by now at an even pace over the period.")]
    resets_at: Annotated[int, About("When the window resets, in epoch seconds.")]
    pace: Annotated[WeekPace | None, About("Whether the week will last; null for other limits.")]


@dataclass(kw_only=True)
class PricedAt:
    model: Annotated[str, About("The conversation's model.")]
    context: Annotated[float, About("Tokens in the conversation.")]


@dataclass(kw_only=True)
class Learned:
    per_turn_usd: Annotated[float, About("The cost of one main turn.")]
    per_agent_usd: Annotated[float, About("The cost of a usual subagent.")]
    turns_per_min: Annotated[float, About("Turns for each declared minute.")]
    turns_per_declared_turn: Annotated[float, About("Actual over declared turns.")]
    pace: Annotated[float, About("Turns for each real minute.")]
    hi_factor: Annotated[float, About("The bad case over the expected one.")]
    pct5h_per_usd: Annotated[float | None, About("5-hour points per dollar; null until measured.")]
    pct7d_per_usd: Annotated[float | None, About("7-day points per dollar; null until measured.")]
    calibrated: Annotated[int, About("The number of tasks learned from.")]
    priced_at: Annotated[PricedAt, About("The conversation that prices and rates are for.")]


@dataclass(kw_only=True)
class OpenTask:
    description: Annotated[str, About("The task, as declared.")]
    session: Annotated[str, About("The Claude Code session.")]
    started_at: Annotated[float, About("When it began, in epoch seconds.")]
    paused: Annotated[PauseReason | None, About("Why it is paused; null while it runs.")]
    folder: Annotated[str, About("The project's folder.")]
    state: Annotated[State, About("Under way, waiting for a yes, parked until a reset, or refused.")]
    spent_usd: Annotated[float, About("What it has cost so far, by the transcripts.")]
    expected_usd: Annotated[float, About("The forecast for the whole of it.")]
    to_come_usd: Annotated[float, About("What it still expects to cost.")]
    to_come_points: Annotated[dict[str, float], About("By limit: the same in points, where measured.")]


@dataclass(kw_only=True)
class StatusResult(Result):
    """The limits, the open tasks and what has been learned."""

    windows: Annotated[dict[str, CurrentWindow], About("By the name of each limit that has a reading.")]
    billed_today_usd: Annotated[
        float, About("Spent since local midnight outside any plan, by the transcripts.")
    ]
    model: Annotated[Learned, About("What has been learned.")]
    tasks: Annotated[list[OpenTask], About("The open tasks of all sessions.")]


def status_result(status: Status) -> StatusResult:
    windows = {}
    for name, standing in status.standings.items():
        windows[name] = CurrentWindow(
            unit=standing.limit.unit,
            stops_at=standing.limit.stops_at,
            reading=standing.reading.used,
            read_at=standing.reading.at,
            used=standing.used,
            even=even_pace(standing, status.now),
            resets_at=round(standing.resets_at),
            pace=None,
        )
    if status.pace:
        windows[WEEK.name].pace = week_pace(status.pace)
    tasks = [_open_task(progress) for progress in status.tasks]
    return StatusResult(
        windows=windows, billed_today_usd=status.billed_today, model=_learned(status), tasks=tasks
    )


def _learned(status: Status) -> Learned:
    habits = status.habits
    return Learned(
        per_turn_usd=status.turn.usd,
        per_agent_usd=status.agent.usd,
        turns_per_min=habits.turns_per_min,
        turns_per_declared_turn=habits.turns_per_guess,
        pace=habits.pace,
        hi_factor=habits.hi_factor,
        pct5h_per_usd=status.points_per_usd(FIVE_HOURS.name),
        pct7d_per_usd=status.points_per_usd(WEEK.name),
        calibrated=habits.calibrated,
        priced_at=PricedAt(model=status.conversation.model, context=status.conversation.context),
    )


def _open_task(progress: Progress) -> OpenTask:
    task = progress.task
    paused = None
    if task.pause:
        paused = task.pause.reason
    return OpenTask(
        description=task.request.description,
        session=task.session,
        started_at=task.started_at,
        paused=paused,
        folder=task.folder,
        state=progress.state,
        spent_usd=progress.spent.usd,
        expected_usd=task.quote.usd,
        to_come_usd=progress.to_come.usd,
        to_come_points=progress.points_to_come,
    )
