"""The result of `--approve`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from claude_task.tasks.estimating import Estimate
from claude_task.view.results.base import About, Result
from claude_task.view.results.estimate import EstimateResult, estimate_result


@dataclass(kw_only=True)
class Granted:
    approved_launches: Annotated[int, About("Denied subagent launches that may now be repeated.")]
    extra_usage: Annotated[bool, About("Whether a limit is full, so that more work is extra usage.")]


@dataclass(kw_only=True)
class ApprovedTask(Granted, EstimateResult):
    """A yes to the open task, with a fresh estimate of what is left of it."""


@dataclass(kw_only=True)
class ApprovedLaunches(Granted, Result):
    """A yes to denied launches, with no task open."""

    proceed: Annotated[Literal[True], About("The launches may go ahead.")]
    override: Annotated[Literal["approved"], About("The user said yes.")]


ApproveResult = ApprovedTask | ApprovedLaunches


def approve_result(estimate: Estimate | None, launches: int, extra_usage: bool) -> ApproveResult:
    if estimate is None:
        return ApprovedLaunches(
            proceed=True, override="approved", approved_launches=launches, extra_usage=extra_usage
        )
    return ApprovedTask(
        **vars(estimate_result(estimate)), approved_launches=launches, extra_usage=extra_usage
    )
