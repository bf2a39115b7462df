"""`--approve`: the user's yes, to the open task and to launches that the gate denied."""

from typing import NamedTuple

from msgspec.structs import replace

from claude_task.client.agents import Agents
from claude_task.client.environment import Caller
from claude_task.errors import UserError
from claude_task.model.cost.responses import Response, agent_runs, main_turns
from claude_task.model.decision.verdict import approvals_for
from claude_task.model.limits.readings import FULL
from claude_task.model.task.lifecycle import has_begun
from claude_task.model.task.records import Request, Task
from claude_task.store.home import Home
from claude_task.tasks.closing import require_tasks
from claude_task.tasks.estimating import Estimate, open_task, reply_to
from claude_task.tasks.opening import opened
from claude_task.tasks.sessions import find_session
from claude_task.tasks.workspace import Workspace


class Approved(NamedTuple):
    reply: Estimate | None  # the fresh estimate, if a task is open
    launches: int
    extra_usage: bool


def approve(home: Home, caller: Caller, now: float) -> Approved:
    require_tasks(home)
    with opened(home, now) as workspace:
        board, session = workspace.board, find_session(workspace, caller)
        denied = [launch for launch in board.denied if launch.session == session]
        task = board.tasks.get(session)
        if not task and not denied:
            raise UserError("error.nothing_to_approve")
        board.denied = [launch for launch in board.denied if launch not in denied]
        board.passes += [replace(launch, at=now) for launch in denied]
        reply = _approve_task(workspace, caller._replace(session=session), task) if task else None
        full = any(standing.used >= FULL for standing in workspace.metered.standings.values())
        return Approved(reply, len(denied), full)


def _approve_task(workspace: Workspace, caller: Caller, task: Task) -> Estimate:
    work = workspace.work(task)
    begun = has_begun(task, work)
    request = _what_is_left(task, work) if begun else task.request
    reply = reply_to(workspace, caller, request, Agents(workspace.home.claude, caller.folder))
    decision = reply.judged.decision
    if not begun:  # the turns spent on asking are not part of the work
        task = open_task(workspace, caller, reply)
    workspace.board.tasks[task.session] = replace(task, approved=decision.verdict)
    workspace.board.approvals |= approvals_for(decision)
    if decision.verdict in ("confirm", "refuse"):
        decision = replace(decision, proceed=True, override="approved", retry_at=None)
    return replace(reply, judged=replace(reply.judged, decision=decision), alternatives=[])


def _what_is_left(task: Task, work: list[Response]) -> Request:
    request = task.request
    share = max(0.1, 1 - main_turns(work) / task.quote.turns)
    started = len(agent_runs(work))
    return replace(
        request,
        turns=request.turns and max(1, round(request.turns * share)),
        minutes=request.minutes and round(request.minutes * share, 1),
        agents=max(0, request.agents - started),
        agent_specs=request.agent_specs[started:],
    )
