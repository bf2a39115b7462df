"""The limits as the user has set them, and which of them apply to a session."""

from typing import NamedTuple

from claude_task.model.limits.limit import BUDGETS, FULL, Limit
from claude_task.model.limits.purse import BILLED, Purse
from claude_task.model.limits.readings import Reading, Readings
lazy from claude_task.model.stop import Cause, Grant, reach_of

MOST_AGENTS = 4  # without asking; each report is re-read on every later turn
BUDGET_MARGIN = 0.1  # of its size

type Grants = list[Grant]


class Setting(NamedTuple):
    """What config.toml says of one limit."""

    confirm_at: float = 85  # percent of its size
    refuse_at: float = 100
    reserve: float = 0
    size: float = FULL


class Rules(NamedTuple):
    settings: dict[str, Setting] = {}  # by limit; a budget that is missing is not set
    grants: Grants = []

    @property
    def budgets(self) -> list[str]:
        return [name for name in BUDGETS if name in self.settings]

    @property
    def has_a_line(self) -> bool:
        return bool(self.budgets) or any(setting.reserve for setting in self.settings.values())

    def as_set(self, limit: Limit) -> Limit:
        setting = self.settings.get(limit.name, Setting())
        limit = limit._replace(
            size=setting.size,
            confirm_at=setting.size * setting.confirm_at / 100,
            refuse_at=setting.size * setting.refuse_at / 100,
        )
        if limit.is_budget:
            limit = limit._replace(margin=BUDGET_MARGIN * setting.size)
        return limit.with_reserve(setting.reserve)

    def limit_of(self, reading: Reading, account: Purse) -> Limit:
        """As it stands in the reading's period."""
        limit = self.as_set(reading.limit)
        if not self.grants:
            return limit
        up_to = reach_of(self.grants, "line", limit.name, account, reading.resets_at, limit.stops_at)
        return limit.with_reserve(min(0, limit.stops_at - up_to))

    def cause_at(self, reading: Reading) -> Cause:
        """For work that has reached the user's line."""
        limit = self.as_set(reading.limit)
        up_to = reading.used + limit.margin
        if not limit.is_budget:
            up_to = min(up_to, FULL)
        return Cause(limit.name, reading.used, reading.resets_at, up_to, line=limit.stops_at)

    def that_apply(self, plan: Readings, budgets: Readings, on_credits: bool, now: float) -> Readings:
        """`plan` is empty for a session that is on none."""
        if not plan or on_credits:
            return plan | budgets
        if not budgets or not is_full(plan, now):
            return plan
        for reading in budgets.values():
            if has_reached(self.limit_of(reading, BILLED), reading, now):
                return plan | budgets
        return budgets


def has_reached(limit: Limit, reading: Reading, now: float) -> bool:
    """Whether work has come to a line that we enforce."""
    return limit.is_ours and now < reading.resets_at and round(reading.used - limit.stops_at, 9) >= 0


def is_full(plan: Readings, now: float) -> bool:
    return any(reading.used >= FULL and now < reading.resets_at for reading in plan.values())
