"""Closes a task: measures it, and records what it teaches."""

from msgspec.structs import replace

from claude_task.model.task import lifecycle
from claude_task.model.cost.responses import Response, agent_runs, between, main_turns
from claude_task.model.forecast.lessons import lesson_from
from claude_task.model.limits.readings import rise
from claude_task.model.task.records import Actual, Ending, Lesson, Outcome, Settled, Task
from claude_task.store import live
from claude_task.tasks.workspace import Workspace

LATE_ROWS_SECONDS = 120


def catch_up(workspace: Workspace) -> None:
    """Take in rows that were late, and settle the tasks that nobody closed."""
    board, now = workspace.board, workspace.now
    board.settled = [_amended(workspace, settled) for settled in board.settled]
    board.settled = [settled for settled in board.settled if now - settled.at < LATE_ROWS_SECONDS]
    for task in list(board.tasks.values()):
        ended_at = live.ended_at(workspace.home, task.session)
        until = ended_at if ended_at > task.started_at else None
        if idle_from := lifecycle.idle_from(task, workspace.work(task, until), until or now):
            settle(workspace, task, "idle", idle_from)
        elif until:
            settle(workspace, task, "session_end", until)


def settle(workspace: Workspace, task: Task, ending: Ending, ended_at: float) -> None:
    """A task that never began leaves no line, unless someone asked for its result."""
    del workspace.board.tasks[task.session]
    if ending == "done" or lifecycle.has_begun(task, workspace.work(task, ended_at)):
        outcome = _measure(workspace, task, ending, ended_at)
        workspace.record(outcome)
        workspace.board.settled.append(Settled(task, outcome, workspace.now))


def _amended(workspace: Workspace, settled: Settled) -> Settled:
    before = settled.outcome
    after = _measure(workspace, settled.task, before.ending, before.ended_at)
    turns_before, turns_after = before.actual.turns or 0, after.actual.turns or 0
    if turns_after < turns_before or (turns_after, after.lesson) == (turns_before, before.lesson):
        return settled
    after = replace(after, actual=replace(after.actual, rise=before.actual.rise))
    workspace.record(after)
    return replace(settled, outcome=after)


def _measure(workspace: Workspace, task: Task, ending: Ending, ended_at: float) -> Outcome:
    work, lesson = workspace.work(task, ended_at), Lesson()
    if work and lifecycle.is_under_way(task, work):
        complete = lifecycle.is_complete(task, work, ending, ended_at)
        lesson = lesson_from(work, workspace.prices, complete, workspace.prices[task.quote.model].model)
    actual = _actual(workspace, task, work, ended_at)
    return Outcome(
        task.id,
        task.session,
        task.folder,
        task.started_at,
        ended_at,
        ending,
        task.request,
        task.quote,
        actual,
        lesson,
    )


def _actual(workspace: Workspace, task: Task, work: list[Response], ended_at: float) -> Actual:
    latest = {name: reading for name, reading in workspace.limits.items() if reading.at > task.started_at}
    rises = {name: rise(before, latest[name]) for name, before in task.readings.items() if name in latest}
    moved = {name: points for name, points in rises.items() if points is not None}
    own = workspace.tariff.total(work)
    usd = own.usd + _side_requests(workspace, task, own.usd)
    if not work and not workspace.session(task.session, task.started_at):
        return Actual(None, None, (ended_at - task.started_at) / 60, usd or None, rise=moved)
    return Actual(
        turns=main_turns(work),
        agents=len(agent_runs(work)),
        minutes=lifecycle.active_minutes(task, work),
        usd=usd,
        agents_usd=workspace.tariff.total(response for response in work if response.agent).usd,
        rise=moved,
        points={name: rate * own.load for name, rate in workspace.rates.items()},
    )


def _side_requests(workspace: Workspace, task: Task, own_usd: float) -> float:
    """What the status line counted and no transcript holds: titles, suggestions, summaries.

    The status line lags at both ends of a task, so its rise is compared with the responses of its own
    period, not with the task's.
    """
    snapshot = live.load_snapshot(workspace.home, task.session)
    if not snapshot or not task.billed:
        return 0
    usd_before, read_at = task.billed
    period = between(workspace.session(task.session, task.started_at), read_at, snapshot.at)
    in_transcripts = workspace.tariff.total(period).usd
    share = min(1, own_usd / in_transcripts) if in_transcripts else 1
    return max(0, snapshot.usd - usd_before - in_transcripts) * share
