"""What the commands leave for the light path, which has no time to work it out."""

from typing import NamedTuple

from claude_task.model.limits.limit import Limit
from claude_task.model.limits.readings import Level
from claude_task.model.limits.rules import Rules
from claude_task.model.session import IDLE_SECONDS
lazy from claude_task.model.cost.cost import Cost
lazy from claude_task.model.limits.basis import Basis
lazy from claude_task.model.stop import Kind, Stop, off_until

type Bases = dict[str, Basis]
type Stops = list[Stop]


class Banner(NamedTuple):
    """A task, as the status line shows it."""

    description: str
    minutes: float
    points: dict[str, float]  # expected, by window
    readings: dict[str, Level]  # when the task began
    idle_since: float | None
    id: str = ""
    state: str = "running"  # see `phase.State`
    parked_until: float | None = None
    started_at: float = 0  # or when it was parked
    usd_at_start: float = 0  # by the session's own counter
    usd: float = 0  # expected
    usd_high: float = float("inf")
    place: float = 0  # in the queue, if it is parked

    def is_idle(self, now: float) -> bool:
        return self.idle_since is not None and now - self.idle_since > IDLE_SECONDS


class Rates(NamedTuple):
    """One account's."""

    by_window: dict[str, float] = {}  # points per unit of load
    corrections: dict[str, float] = {}

    def amount(self, limit: Limit, cost: Cost) -> float:
        """What `cost` comes to in the limit's unit. With no rate, that is nothing."""
        if limit.is_budget:
            return cost.usd
        return self.by_window.get(limit.name, 0) * cost.load


class Summary(NamedTuple):
    accounts: dict[str, Rates] = {}
    bases: Bases = {}  # of each account's pace
    turn_new: float = 0
    turn_output: float = 0
    language: str = ""
    compact: bool | None = None
    prices: dict[str, dict[str, float]] = {}
    banners: dict[str, Banner] = {}  # by session
    on_a_break: list[str] = []  # the sessions whose task a prompt would open again
    parked: dict[str, list[Banner]] = {}  # by session
    stops: Stops = []  # but for launches
    rules: Rules = Rules()
    config_checksum: int = 0  # of the config.toml that it was made from
    has_typo: bool = False  # that file is wrong, and `rules` are the last good ones
    has_unread_budget: bool = False  # it sets one, and those have none

    @property
    def has_a_line(self) -> bool:
        return self.rules.has_a_line or self.has_unread_budget

    def off_until(self, folder: str, now: float) -> float:
        if not self.rules.grants:
            return 0
        return off_until(self.rules.grants, folder, now)

    def stop_in(self, session: str, kind: Kind) -> Stop | None:
        for stop in reversed(self.stops):
            if (stop.session, stop.kind) == (session, kind):
                return stop
        return None

    def waiting_in(self, session: str) -> list[Banner]:
        """The first to start comes first."""
        waiting = [banner for banner in self.parked.get(session, []) if banner.parked_until]
        return sorted(waiting, key=lambda banner: banner.parked_until or 0)

    def parked_since(self, session: str, since: float) -> bool:
        return any(banner.started_at >= since for banner in self.waiting_in(session))
