"""Each account's folder, which holds its readings and its meter."""

from claude_task.model.limits.accounts import FIRST, Account, account_named, latest_first
from claude_task.model.limits.purse import BILLED
from claude_task.model.limits.readings import OLD_SECONDS
from claude_task.model.session import Snapshot
from claude_task.store import files
from claude_task.store.home import Home
lazy from claude_task.store import readings

FOLDER = "accounts"
EXTRA_USAGE = "extra-usage.json"
PROBE = "probe.json"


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
    account = account_named(load_accounts(home, now), snapshot.account)
    return account._replace(readings=snapshot.as_it_sees(account.readings, now))


def has_extra_usage(home: Home, account_id: str) -> bool:
    """Whether the last request that met its full meter was paid for."""
    return bool(files.load(account_home(home, account_id).file(EXTRA_USAGE), lambda fields: fields["is_on"]))


def note_extra_usage(home: Home, account_id: str, is_on: bool) -> None:
    if is_on != has_extra_usage(home, account_id):
        files.save(account_home(home, account_id).file(EXTRA_USAGE), {"is_on": is_on})


def is_probe_due(home: Home, account: Account, now: float) -> bool:
    """Whether its readings are old, and no request has gone out to refresh them within the hour."""
    if not account.readings or abs(now - account.heard_at) <= OLD_SECONDS:
        return False
    probed_at = files.load(account_home(home, account.id).file(PROBE), lambda fields: float(fields["at"]))
    return abs(now - (probed_at or 0)) > OLD_SECONDS


def note_probe(home: Home, account_id: str, now: float) -> None:
    files.save(account_home(home, account_id).file(PROBE), {"at": now})
