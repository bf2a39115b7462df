"""The result of `--done`."""

from dataclasses import dataclass
from typing import Annotated

from claude_task.tasks.closing import Closed
from claude_task.view.results.base import About, Result
from claude_task.view.results.settled_task import SettledTask, settled_task


@dataclass(kw_only=True)
class DoneResult(SettledTask, Result):
    """What the task took, beside its estimate."""

    already_settled: Annotated[bool, About("Whether it had been closed before this call.")]


def done_result(closed: Closed) -> DoneResult:
    return DoneResult(**vars(settled_task(closed.outcome)), already_settled=closed.already_settled)
