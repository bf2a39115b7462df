"""The two sources of limits: the status line's payload, and the `session.measure` event."""

from collections.abc import Sequence

from claude_task.client.payload import Payload
from claude_task.model.limits.readings import FULL, WINDOW_SECONDS, Reading
from claude_task.model.live import Snapshot

CHAIN_OPTION = "--after"  # in the stored command, before the status line that was there first
CLOCK_SLACK_SECONDS = 86400


def from_statusline(payload: Payload, now: float) -> Snapshot:
    window, cache, workspace = payload["context_window"], payload["prompt_cache"], payload["workspace"]
    usage = window["current_usage"]
    read = usage["cache_read_input_tokens"].number() or 0
    uncached = sum(usage[kind].number() or 0 for kind in ("input_tokens", "cache_creation_input_tokens"))
    limits = payload["rate_limits"]
    sent = [
        (name, limits[name]["used_percentage"].number(), limits[name]["resets_at"].number())
        for name in WINDOW_SECONDS
    ]
    return Snapshot(
        session=payload["session_id"].text(),
        at=now,
        folder=workspace["project_dir"].text() or workspace["current_dir"].text() or payload["cwd"].text(),
        transcript=payload["transcript_path"].text(),
        model=payload["model"]["id"].text(),
        model_name=payload["model"]["display_name"].text(),
        effort=payload["effort"]["level"].text(),
        fast=payload["fast_mode"].value is True,
        usd=payload["cost"]["total_cost_usd"].number() or 0,
        api_ms=payload["cost"]["total_api_duration_ms"].number() or 0,
        context=read + uncached,
        context_limit=window["context_window_size"].number() or 0,
        last_read=read,
        last_output=usage["output_tokens"].number() or 0,
        cache_expires_at=cache["expires_at"].number() or 0,
        cache_lasts_an_hour=cache["ttl"].text() != "5m",
        sent=_plausible(sent, now),
    )


def from_measure(payload: Payload, known: Snapshot | None, now: float) -> Snapshot:
    """The event says less than the status line, so it only updates what is known."""
    from datetime import datetime

    sent = [
        (limit["kind"].text(), limit["percentUsed"].number(), datetime.fromisoformat(stamp).timestamp())
        for limit in payload["rateLimits"].each()
        if (stamp := limit["resetsAt"].text())
    ]
    return (known or Snapshot(payload["session_id"].text(), now))._replace(
        at=now,
        usd=payload["cost"]["usd"].number() or 0,
        context=payload["context"]["tokens"].number() or 0,
        context_limit=payload["context"]["window"].number() or 0,
        cache_expires_at=(payload["promptCache"]["expiresAt"].number() or 0) / 1000,
        cache_lasts_an_hour=payload["promptCache"]["ttl"].text() != "5m",
        sent=_plausible(sent, now),
    )


def is_measure(payload: Payload) -> bool:
    return payload["changed"].value is not None or payload["rateLimits"].value is not None


def readings_in(snapshot: Snapshot) -> list[Reading]:
    return [
        Reading(name, used, resets_at, snapshot.at, snapshot.session)
        for name, (used, resets_at) in snapshot.sent.items()
    ]


def _plausible(sent: Sequence[tuple[str, float | None, float | None]], now: float) -> dict[str, list[float]]:
    """An impossible figure is dropped. Clamping would turn a timestamp into a full meter."""
    return {
        window: [round(used, 3), resets_at]
        for window, used, resets_at in sent
        if window in WINDOW_SECONDS and used is not None and round(used, 3) <= FULL
        if resets_at and abs(resets_at - now) <= WINDOW_SECONDS[window] + CLOCK_SLACK_SECONDS
    }
