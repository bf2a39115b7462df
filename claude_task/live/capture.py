"""Records what the status line or the plugin delivers."""

from claude_task.model.limits.accounts import Account, account_named, account_reporting
from claude_task.model.limits.purse import BILLED, Purse, with_stay
from claude_task.model.limits.readings import Reading, Readings, differs, is_behind, merged
from claude_task.model.limits.rules import is_full
from claude_task.model.session import Snapshot
from claude_task.store import readings, sessions
from claude_task.store.accounts import account_home, load_accounts, note_extra_usage
from claude_task.store.heard import mark_heard
from claude_task.store.home import Home
lazy from claude_task.client.settings.session import SessionSettings


def capture(home: Home, seen: Snapshot, known: Snapshot | None) -> Readings | None:
    """Returns the newest readings of the session's account, or None if it spends no plan.

    `known` is its snapshot before this one.
    """
    now = seen.at
    responded = _has_responded(home, seen, known)
    if known:
        seen = seen._replace(stays=known.stays, responded_at=known.responded_at)
    if responded:
        seen = seen._replace(responded_at=now)
    if known and seen.context and not seen.cache_expires_at:  # a resumed session does not say
        seen = seen._replace(cache_expires_at=known.cache_expires_at)
    accounts = load_accounts(home, now)
    account = account_named(accounts, seen.account)

    is_news = False
    if seen.sent and (responded or not known or seen.sent != known.sent):
        account = account_reporting(accounts, seen.latest(), seen.account)
        fresh = _fresh_readings(seen, known, account, responded)
        if fresh:
            is_news = True
            account = _record(home, account, fresh)
        seen = _on_purse(seen, known, account.id)
        if known and is_extra_usage(home, seen, known):
            note_extra_usage(home, account.id, is_on=True)
    elif known and not seen.sent and not known.sent and seen.usd > known.usd:
        # It takes two payloads, since a resumed session starts with its old cost and no limits.
        seen = _on_purse(seen, known, BILLED)

    if known and not responded and not is_news:
        seen = seen._replace(at=known.at)
    if seen != known:
        sessions.save_snapshot(home, seen)
        mark_heard(home, seen.session, now)
    if seen.is_off_plan:
        return None
    return seen.as_it_sees(account.readings_in_force(now), now)


def is_extra_usage(home: Home, seen: Snapshot, known: Snapshot) -> bool:
    """Whether a request has succeeded on a full meter, other than at low priority."""
    if seen.usd <= known.usd or not is_full(known.latest(), seen.at) or not is_full(seen.latest(), seen.at):
        return False
    return not seen.keeps_a_long_cache or SessionSettings(home.claude, seen.folder).fixes_the_cache


def _has_responded(home: Home, seen: Snapshot, known: Snapshot | None) -> bool:
    if known:
        return seen.api_ms != known.api_ms or seen.usd != known.usd
    # Under `-p` nothing is drawn at startup, so the first that we hear of a session follows its prompt.
    return seen.usd > 0 and sessions.load_watch(home, seen.session).prompt_at > 0


def _fresh_readings(
    seen: Snapshot, known: Snapshot | None, account: Account, responded: bool
) -> list[Reading]:
    fresh = []
    for reading in seen.readings():
        if responded or _is_news(reading, known, account):
            fresh.append(reading)
    return fresh


def _is_news(reading: Reading, known: Snapshot | None, account: Account) -> bool:
    """An idle session repeats its last reading on every refresh, and says nothing of its age."""
    if known and reading.window in known.sent:
        return reading.level != known.sent[reading.window]
    return not is_behind(reading, account.readings.get(reading.window))


def _record(home: Home, account: Account, fresh: list[Reading]) -> Account:
    folder = account_home(home, account.id)
    for reading in fresh:
        if differs(reading, account.readings.get(reading.window)):
            readings.log(folder, reading)
    latest = merged(account.readings, fresh)
    readings.save_latest(folder, latest)
    return Account(account.id, latest)


def _on_purse(seen: Snapshot, known: Snapshot | None, purse: Purse) -> Snapshot:
    """The response that brought this payload came before it, and after the one that we knew."""
    since = 0.0
    if known:
        since = min(known.at, seen.at)
    return seen._replace(stays=with_stay(seen.stays, since, purse))
