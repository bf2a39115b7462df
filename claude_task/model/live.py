"""The records that the status line and the per-turn hook share with the commands.

They are flat named tuples, so that this path can store them with `json` alone.
"""

from typing import NamedTuple

from claude_task.model.cost.load import Corrections

IDLE_SECONDS = 30 * 60


def cache_seconds(lasts_an_hour: bool) -> int:
    return 3600 if lasts_an_hour else 300


class Snapshot(NamedTuple):
    """What the client last said about one session."""

    session: str
    at: float  # when it last showed API activity, or was first seen
    folder: str = ""
    transcript: str = ""
    model: str = ""
    model_name: str = ""
    effort: str = ""
    fast: bool = False
    usd: float = 0
    api_ms: float = 0
    context: float = 0
    context_limit: float = 0
    last_read: float = 0
    last_output: float = 0
    cache_expires_at: float = 0
    cache_lasts_an_hour: bool = True
    sent: dict[str, list[float]] = {}  # window: [used, resets_at], to spot a repeat

    def is_cold(self, now: float) -> bool:
        return 0 < self.cache_expires_at <= now and self.context > 0


class Banner(NamedTuple):
    """An open task, as the status line shows it."""

    description: str
    minutes: float
    points: dict[str, float]
    readings: dict[str, list[float]]  # window: [used, resets_at] when the task began
    idle_since: float | None


class Summary(NamedTuple):
    """What the commands have learned, for the paths that have no time to work it out."""

    rates: dict[str, float] = {}  # points per unit of load
    corrections: Corrections = {}
    turn_new: float = 0
    turn_output: float = 0
    language: str = ""
    prices: dict[str, dict[str, float]] = {}
    banners: dict[str, Banner] = {}


class Watch(NamedTuple):
    """What the per-turn hook remembers about one agent, main or sub."""

    at: float = 0
    prompt_at: float = 0
    model: str = ""
    trail: dict[str, list[float]] = {}  # window: the readings after its latest turns
    told_until: float = 0  # silent about a near limit until then, or until the next prompt
    told_full_until: float = 0
