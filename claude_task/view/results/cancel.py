"""The result of `--cancel`."""

from dataclasses import dataclass
from typing import Annotated

from claude_task.view.results.base import About, Result


@dataclass(kw_only=True)
class CancelResult(Result):
    """The task that was dropped."""

    cancelled: Annotated[str, About("Its description.")]
