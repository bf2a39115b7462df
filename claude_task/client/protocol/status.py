"""The two sources of readings: the status line's payload, and the `session.measure` event."""

import os
lazy from datetime import datetime

from claude_task.client.environment import Version, parse_version
from claude_task.client.payload import Payload
from claude_task.model.limits.limit import DAY, FULL, WINDOWS, Limit
from claude_task.model.limits.readings import Level
from claude_task.model.session import Snapshot

RELAY_OPTION = "--relay"  # print our line and then the payload, for the shell to hand to the earlier line
INSIDE_VARIABLE = "CLAUDE_TASK_INSIDE"  # set for the earlier line, which may be a wrapper that calls us
CLOCK_SLACK_SECONDS = DAY
MARGIN = 4  # cells of the status line that the client keeps for itself
USUAL_WIDTH = 120


def from_statusline(payload: Payload, now: float) -> Snapshot:
    sent = {}
    for window in WINDOWS.values():
        fields = payload["rate_limits"][window.name]
        level = _plausible(window, fields["used_percentage"].number(), fields["resets_at"].number(), now)
        if level:
            sent[window.name] = level

    usage = payload["context_window"]["current_usage"]
    read = usage["cache_read_input_tokens"].amount()
    uncached = usage["input_tokens"].amount() + usage["cache_creation_input_tokens"].amount()
    workspace = payload["workspace"]
    return Snapshot(
        session=payload["session_id"].text(),
        at=now,
        folder=workspace["project_dir"].text() or workspace["current_dir"].text() or payload["cwd"].text(),
        transcript=payload["transcript_path"].text(),
        model=payload["model"]["id"].text(),
        model_name=payload["model"]["display_name"].text(),
        effort=payload["effort"]["level"].text(),
        fast=payload["fast_mode"].value is True,
        usd=payload["cost"]["total_cost_usd"].amount(),
        api_ms=payload["cost"]["total_api_duration_ms"].amount(),
        context=read + uncached,
        context_limit=payload["context_window"]["context_window_size"].amount(),
        last_read=read,
        last_output=usage["output_tokens"].amount(),
        cache_expires_at=payload["prompt_cache"]["expires_at"].amount(),
        cache_lasts_an_hour=payload["prompt_cache"]["ttl"].text() != "5m",
        sent=sent,
    )


def from_measure(payload: Payload, known: Snapshot, now: float) -> Snapshot:
    """The event says less than the status line, so it only updates what is known."""
    sent = {}
    for fields in payload["rateLimits"].each():
        window = WINDOWS.get(fields["kind"].text())
        if window and fields["resetsAt"].text():
            resets_at = datetime.fromisoformat(fields["resetsAt"].text()).timestamp()
            level = _plausible(window, fields["percentUsed"].number(), resets_at, now)
            if level:
                sent[window.name] = level

    ttl = payload["promptCache"]["ttl"].text()  # older clients do not say
    return known._replace(
        at=now,
        usd=payload["cost"]["usd"].amount(),
        context=payload["context"]["tokens"].amount(),
        context_limit=payload["context"]["window"].amount(),
        cache_expires_at=payload["promptCache"]["expiresAt"].amount() / 1000,
        cache_lasts_an_hour=ttl != "5m" if ttl else known.cache_lasts_an_hour,
        sent=sent,
    )


def reported_version(payload: Payload) -> Version:
    return parse_version(payload["version"].text())


def is_measure(payload: Payload) -> bool:
    return payload["changed"].value is not None or payload["rateLimits"].value is not None


def line_width(claude: str) -> int:
    """The cells that a status line may fill."""
    columns = os.environ.get("COLUMNS", "")
    if columns.isdecimal():
        return int(columns) - MARGIN - 2 * _padding(claude)
    return USUAL_WIDTH


def _padding(claude: str) -> int:
    """Read on every render, since the client too picks up an edit at once."""
    try:
        with open(os.path.join(claude, "settings.json"), "rb") as file:
            settings = Payload.parse(file.read().removeprefix("\ufeff".encode()))
    except OSError, ValueError:
        return 0
    return int(settings["statusLine"]["padding"].amount())


def _plausible(window: Limit, used: float | None, resets_at: float | None, now: float) -> Level | None:
    """An impossible figure is dropped. Clamping would turn a timestamp into a full meter."""
    if used is None or round(used, 3) > FULL:
        return None
    if not resets_at or abs(resets_at - now) > window.seconds + CLOCK_SLACK_SECONDS:
        return None
    return Level(round(used, 3), resets_at)
