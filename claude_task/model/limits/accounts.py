"""Accounts. No payload names one, so each is told by when its week resets."""

from typing import NamedTuple

from claude_task.model.limits.limit import DAY, HOUR, WEEK
from claude_task.model.limits.readings import RESET_JITTER_SECONDS, Reading, Readings, same_window

FIRST = ""  # the id of the first account that a config folder sees
FORGOTTEN_AFTER = 30 * DAY
# A reset that moves by less than a day, while a well-used week goes on from the same level, has only moved.
SMALLEST_TELLING_LEVEL = 5


class Account(NamedTuple):
    id: str
    readings: Readings = {}

    @property
    def week(self) -> Reading | None:
        return self.readings.get(WEEK.name)

    @property
    def heard_at(self) -> float:
        return max((reading.at for reading in self.readings.values()), default=0)

    def readings_in_force(self, now: float) -> Readings:
        if now - self.heard_at > FORGOTTEN_AFTER:
            return {}
        return self.readings


def latest_first(accounts: list[Account], now: float) -> list[Account]:
    # A time in the future comes from a clock that was wrong, and must not stay the latest.
    return sorted(accounts, key=lambda account: abs(now - account.heard_at))


def account_named(accounts: list[Account], account_id: str | None) -> Account:
    """The latest account stands in for a session that has not reported one. `accounts` has it first."""
    for account in accounts:
        if account_id in (None, account.id):
            return account
    return Account(account_id or FIRST)


def account_reporting(accounts: list[Account], readings: Readings, sessions_own: str | None) -> Account:
    """The account that `readings` are of, which may be a new one. `accounts` has the latest first."""
    assumed = account_named(accounts, sessions_own)
    week = readings.get(WEEK.name)
    if week is None:
        return assumed
    for account in accounts:
        if account.week and resets_alike(account.week, week):
            return account
    is_an_old_repeat = week.resets_at <= week.at
    if assumed.week is None or is_an_old_repeat or _has_only_moved(assumed.week, week):
        return assumed
    for account in [assumed, *accounts]:
        if account.week and account.week.resets_at <= week.resets_at - WEEK.seconds + HOUR:
            return account  # its week had ended when this one began
    # Sessions that meet a new account at the same moment arrive at the same id.
    return Account(str(round(week.resets_at / RESET_JITTER_SECONDS)))


def resets_alike(one: Reading, other: Reading) -> bool:
    """At the same time on the same weekday."""
    weeks_apart = round((other.resets_at - one.resets_at) / WEEK.seconds)
    return same_window(one.resets_at + weeks_apart * WEEK.seconds, other.resets_at)


def _has_only_moved(before: Reading, after: Reading) -> bool:
    goes_on = before.used >= SMALLEST_TELLING_LEVEL and 0 <= after.used - before.used <= 1
    return goes_on and abs(after.resets_at - before.resets_at) < DAY
