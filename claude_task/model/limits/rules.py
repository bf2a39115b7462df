"""The limits as the user has set them, and which of them apply to a session."""

from typing import NamedTuple

from claude_task.model.limits.limit import BUDGETS, FULL, Limit
from claude_task.model.limits.purse import BILLED, Purse
from claude_task.model.limits.readings import Reading, Readings, same_window

BUDGET_MARGIN = 0.1  # of its size


class Setting(NamedTuple):
    """What config.toml says of one limit."""

    confirm_at: float = 85  # percent of its size
    refuse_at: float = 100
    reserve: float = 0
    size: float = FULL


class Lift(NamedTuple):
    """The user's yes to a halt. It lapses with the period, or when they move the line themselves."""

    line: float
    up_to: float
    resets_at: float


class Halt(NamedTuple):
    limit: Limit
    reading: Reading
    up_to: float  # where a yes would move the line


Lifts = dict[Purse, dict[str, Lift]]  # by purse and limit


class Rules(NamedTuple):
    settings: dict[str, Setting] = {}  # by limit; a budget that is missing is not set
    lifts: Lifts = {}

    @property
    def budgets(self) -> list[str]:
        return [name for name in BUDGETS if name in self.settings]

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
        lift = self.lifts.get(purse_behind(limit, account), {}).get(limit.name)
        if lift and lift.line == limit.stops_at and same_window(lift.resets_at, reading.resets_at):
            return limit.with_reserve(lift.line - lift.up_to)
        return limit

    def lift_for(self, reading: Reading) -> Lift:
        limit = self.as_set(reading.limit)
        up_to = reading.used + limit.margin
        if not limit.is_budget:
            up_to = min(up_to, FULL)
        return Lift(limit.stops_at, up_to, reading.resets_at)

    def that_apply(self, plan: Readings, budgets: Readings, is_fast: bool, now: float) -> Readings:
        """`plan` is empty for a session that is on none."""
        if not plan or is_fast:
            return plan | budgets
        if not budgets or not is_on_extra_usage(plan, now):
            return plan
        for reading in budgets.values():
            if has_reached(self.limit_of(reading, BILLED), reading, now):
                return plan | budgets
        return budgets


def purse_behind(limit: Limit, account: Purse) -> Purse:
    if limit.is_budget:
        return BILLED
    return account


def has_reached(limit: Limit, reading: Reading, now: float) -> bool:
    """Whether work has come to a line that we enforce."""
    return limit.is_ours and now < reading.resets_at and round(reading.used - limit.stops_at, 9) >= 0


def is_on_extra_usage(plan: Readings, now: float) -> bool:
    """On a full meter, any request that succeeds is paid for."""
    return any(reading.used >= FULL and now < reading.resets_at for reading in plan.values())
