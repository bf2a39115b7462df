"""Takes in a status line payload, and gathers what the line shows."""

from typing import NamedTuple

from claude_task.client.environment import as_subject
from claude_task.client.payload import Payload
from claude_task.client.protocol import status
from claude_task.live.failing_open import attempt
from claude_task.live.intake import record, take_in_usage
from claude_task.model.cost.names import is_cloud_id, is_model
from claude_task.model.limits.accounts import Account
from claude_task.model.limits.limit import Limit
from claude_task.model.limits.purse import BILLED
from claude_task.model.limits.readings import Readings
from claude_task.model.session import Snapshot
from claude_task.model.summary import Banner, Rates, Summary
from claude_task.store.accounts import account_of
from claude_task.store.home import Home
from claude_task.store.sessions import ended_at, load_snapshot
from claude_task.store.stamp import load_stamp
from claude_task.store.summary import load_summary
lazy from claude_task.live.billing import as_last_counted, readings_that_apply
lazy from claude_task.live.cold import rebuild_cost
lazy from claude_task.live.purse import with_a_purse
lazy from claude_task.model.limits.basis import Basis
lazy from claude_task.model.limits.week_end import forecast_end
lazy from claude_task.model.stop import ends_at
lazy from claude_task.store.prompts import has_prompt

SOURCE = "statusline"


class Line(NamedTuple):
    snapshot: Snapshot
    readings: Readings
    budgets: Readings  # those that apply
    limits: dict[str, Limit]  # of both, as the user has set them
    banner: Banner | None
    parked_until: float | None  # the first of its parked tasks
    held_until: float | None  # a workflow
    off_until: float
    cold_usd: float  # what the next turn's cache rebuild will cost
    runs_out_at: float | None  # the week, at its pace
    language: str
    is_off_plan: bool
    is_billed: bool  # off a plan, and on a model that the client has a price for
    is_outdated: bool  # `install` would wire more


def take_in(home: Home, payload: Payload, now: float) -> Line | None:
    """None for the plugin's event, which draws nothing."""
    if status.is_measure(payload):
        if session := payload["session_id"].text():
            take_in_usage(home, session, payload, attempt(SOURCE, lambda: load_summary(home), Summary()), now)
        return None

    seen = status.from_statusline(payload, now)
    # With a broken state folder, the line still shows the session's own readings.
    readings: Readings | None = seen.latest()
    summary = attempt(SOURCE, lambda: load_summary(home), Summary())
    budgets: Readings = {}
    if seen.session:
        readings = attempt(
            SOURCE, lambda: record(home, seen, load_snapshot(home, seen.session), summary), readings
        )
    if seen.session and summary.rules.budgets:
        budgets = attempt(SOURCE, lambda: _budgets(home, seen, readings or {}, summary), budgets)

    banner = summary.banners.get(seen.session)
    if banner and banner.is_idle(now) and not attempt(SOURCE, lambda: has_prompt(home, seen.session), False):
        banner = None
    cold_usd = 0.0
    if seen.is_cold(now):
        cold_usd = rebuild_cost(seen, summary, Rates()).usd
    parked = summary.waiting_in(seen.session)
    account = attempt(SOURCE, lambda: _account(home, seen.session, now), Account(BILLED))
    limits = {}
    for name, reading in ((readings or {}) | budgets).items():
        limits[name] = summary.rules.limit_of(reading, account.id)
    return Line(
        snapshot=seen,
        readings=readings or {},
        budgets=budgets,
        limits=limits,
        banner=banner or next(iter(parked), None),
        parked_until=min((banner.parked_until or 0 for banner in parked), default=None),
        held_until=_held_until(home, summary, seen.session, now),
        off_until=summary.off_until(as_subject(seen.folder), now),
        cold_usd=cold_usd,
        runs_out_at=attempt(SOURCE, lambda: _runs_out_at(account, summary, now), None),
        language=summary.language,
        is_off_plan=readings is None,
        is_billed=readings is None and (is_model(seen.model.lower()) or is_cloud_id(seen.model)),
        is_outdated=attempt(SOURCE, lambda: _is_outdated(home, payload), False),
    )


def _is_outdated(home: Home, payload: Payload) -> bool:
    stamp = load_stamp(home)
    if stamp is None:
        return False
    if not stamp.next_client:  # so the version, which is slow to parse, cannot matter
        return stamp.is_outdated(client=())
    return stamp.is_outdated(status.reported_version(payload))


def _held_until(home: Home, summary: Summary, session: str, now: float) -> float | None:
    stop = summary.stop_in(session, "workflow")
    if stop and stop.answer == "wait" and now < ends_at(stop) and ended_at(home, session) < stop.at:
        return ends_at(stop)
    return None


def _budgets(home: Home, seen: Snapshot, plan: Readings, summary: Summary) -> Readings:
    snapshot = with_a_purse(home, load_snapshot(home, seen.session) or seen, seen.folder)
    readings = readings_that_apply(as_last_counted(home, snapshot, summary, seen.at), plan, summary, seen.at)
    return {name: reading for name, reading in readings.items() if reading.limit.is_budget}


def _account(home: Home, session: str, now: float) -> Account:
    snapshot = load_snapshot(home, session)
    if snapshot is None:
        return Account(BILLED)
    return account_of(home, snapshot, now)


def _runs_out_at(account: Account, summary: Summary, now: float) -> float | None:
    if account.week is None or account.week.resets_at <= now:
        return None
    basis = summary.bases.get(account.id, Basis())
    limit = summary.rules.limit_of(account.week, account.id)
    return forecast_end(account.week.level, basis, now, limit.stops_at).runs_out_at
