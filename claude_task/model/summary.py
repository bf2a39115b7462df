"""What the commands leave for the light path, which has no time to work it out."""

from typing import NamedTuple

from claude_task.model.cost.load import Corrections
from claude_task.model.limits.readings import Level


class Banner(NamedTuple):
    """An open task, as the status line shows it."""

    description: str
    minutes: float
    points: dict[str, float]  # expected, by window
    readings: dict[str, Level]  # when the task began
    idle_since: float | None


class Rates(NamedTuple):
    """One account's."""

    by_window: dict[str, float] = {}  # points per unit of load
    corrections: Corrections = {}


class Summary(NamedTuple):
    accounts: dict[str, Rates] = {}
    turn_new: float = 0
    turn_output: float = 0
    language: str = ""
    prices: dict[str, dict[str, float]] = {}
    banners: dict[str, Banner] = {}  # by session
    on_a_break: list[str] = []  # the sessions whose task a prompt would open again
