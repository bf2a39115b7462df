"""The result of `--wait`."""

from dataclasses import dataclass
from typing import Annotated

from claude_task.view.results.base import About, Result


@dataclass(kw_only=True)
class WaitResult(Result):
    """The task that was parked."""

    description: Annotated[str, About("The task, as declared.")]
    parked_until: Annotated[float, About("When its session is woken, in epoch seconds.")]
