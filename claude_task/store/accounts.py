"""Each account's folder, which holds its readings and its meter."""

from claude_task.model.limits.accounts import FIRST, Account, account_named, latest_first
from claude_task.model.limits.purse import BILLED
from claude_task.model.session import Snapshot
from claude_task.store import files, readings
from claude_task.store.home import Home

FOLDER = "accounts"


def account_home(home: Home, account_id: str) -> Home:
    """The first account, which for most people is the only one, lives in the state folder itself."""
    if account_id == FIRST:
        return home
    return home._replace(state=home.file(FOLDER, account_id))


def account_ids(home: Home) -> list[str]:
    return [FIRST, *files.names_in(home.file(FOLDER))]


def load_accounts(home: Home, now: float) -> list[Account]:
    """Those that have readings, the latest first."""
    accounts = []
    for account_id in account_ids(home):
        latest = readings.load_latest(account_home(home, account_id), now)
        if latest:
            accounts.append(Account(account_id, latest))
    return latest_first(accounts, now)


def account_of(home: Home, snapshot: Snapshot, now: float) -> Account:
    if snapshot.is_off_plan:
        return Account(BILLED)
    return account_named(load_accounts(home, now), snapshot.account)
