"""The result of `--approve`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from claude_task.stops.approval import Approved
from claude_task.view.results.base import About, Result
from claude_task.view.results.estimate import EstimateResult, estimate_result


@dataclass(kw_only=True)
class Granted:
    approved_launches: Annotated[int, About("Denied subagent launches that may now be repeated.")]
    lifted: Annotated[dict[str, float], About("By each limit whose halt was lifted: where work now stops.")]
    extra_usage: Annotated[bool, About("Whether a limit is full, so that more work is extra usage.")]


@dataclass(kw_only=True)
class ApprovedTask(Granted, EstimateResult):
    """A yes to the open task, with a fresh estimate of what is left of it."""


@dataclass(kw_only=True)
class ApprovedLaunches(Granted, Result):
    """A yes to denied launches, or to a halt."""

    proceed: Annotated[Literal[True], About("The launches may go ahead.")]
    override: Annotated[Literal["approved"], About("The user said yes.")]


ApproveResult = ApprovedTask | ApprovedLaunches


def approve_result(approved: Approved) -> ApproveResult:
    lifted = {limit.name: limit.stops_at for limit in approved.lifted}
    granted = Granted(approved_launches=approved.launches, lifted=lifted, extra_usage=approved.extra_usage)
    if approved.estimate is None:
        return ApprovedLaunches(**vars(granted), proceed=True, override="approved")
    return ApprovedTask(**vars(granted), **vars(estimate_result(approved.estimate)))
