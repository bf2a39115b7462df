"""What work in progress still expects to spend."""

from claude_task.client.events import WORKFLOW
from claude_task.model.cost.responses import Response
from claude_task.model.decision.verdict import Situation
from claude_task.model.task.lifecycle import is_under_way
from claude_task.model.task.records import Launch, Task
from claude_task.store import live
from claude_task.tasks.workspace import Workspace

QUIET_SECONDS = 600
DENIAL_SECONDS = 86400
PASS_SECONDS = 1800


def situation(workspace: Workspace, others: float, attended: bool = True) -> Situation:
    standings, approvals = workspace.metered.standings, workspace.board.approvals
    return Situation(workspace.now, standings, others, approvals, attended, workspace.config)


def elsewhere(workspace: Workspace, session: str) -> float:
    """The load still to come from the tasks and agents of other sessions."""
    board = workspace.board
    total = 0.0
    for other in ({launch.session for launch in board.launches} | set(board.tasks)) - {session}:
        task = board.tasks.get(other)
        declared, extra = (sum(reserved(workspace, other, declared)) for declared in (True, False))
        total += max(_task_left(workspace, task) if task else 0, declared) + extra
    return total


def reserved(workspace: Workspace, session: str, declared: bool | None = None) -> list[float]:
    """The load still to come from each of a session's running agents."""
    loads = []
    for launch in workspace.board.launches:
        if launch.session == session and declared in (None, launch.declared):
            left = max(0, 1 - workspace.tariff.total(_responses(workspace, launch)).load / sum(launch.loads))
            loads += [load * left for load in launch.loads]
    return loads


def drop_lapsed(workspace: Workspace) -> None:
    """Not every agent announces its end, so a reservation also lapses when the agent falls quiet."""
    board, now = workspace.board, workspace.now
    board.launches = [
        launch
        for launch in board.launches
        if _is_active(launch.at, _responses(workspace, launch), now)
        and live.ended_at(workspace.home, launch.session) < launch.at
    ]
    board.denied = [launch for launch in board.denied if now - launch.at < DENIAL_SECONDS]
    board.passes = [launch for launch in board.passes if now - launch.at < PASS_SECONDS]


def _task_left(workspace: Workspace, task: Task) -> float:
    work = workspace.work(task)
    resumed_at = max([task.started_at, *(pause.resumed_at or 0 for pause in task.pauses)])
    if task.is_paused or not _is_active(resumed_at, work, workspace.now) or not is_under_way(task, work):
        return 0
    return max(0, task.quote.load - workspace.tariff.total(work).load)


def _is_active(since: float, responses: list[Response], now: float) -> bool:
    return now - max(since, responses[-1].at if responses else 0) < QUIET_SECONDS


def _responses(workspace: Workspace, launch: Launch) -> list[Response]:
    if not launch.agent:
        return []
    recent = [r for r in workspace.session(launch.session, launch.at - QUIET_SECONDS) if r.at >= launch.at]
    return [r for r in recent if r.agent == launch.agent or (r.workflow and launch.type == WORKFLOW)]
