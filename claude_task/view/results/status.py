"""The result of `status`."""

from claude_task.model.limits.limit import FIVE_HOURS, WEEK
from claude_task.reports.status import Progress, Status, even_pace
from claude_task.view.results import Json
from claude_task.view.results.estimate import week_pace


def status_result(status: Status) -> Json:
    windows: dict[str, Json] = {}
    for name, standing in status.standings.items():
        windows[name] = {
            "unit": standing.limit.unit,
            "stops_at": standing.limit.stops_at,
            "reading": standing.reading.used,
            "read_at": standing.reading.at,
            "used": standing.used,
            "even": even_pace(standing, status.now),
            "resets_at": round(standing.resets_at),
            "pace": None,
        }
    if status.pace:
        windows[WEEK.name]["pace"] = week_pace(status.pace)
    tasks = [_task(progress) for progress in status.tasks]
    return {
        "windows": windows,
        "off_until": status.off_until or None,
        "billed_today_usd": status.billed_today,
        "model": _learned(status),
        "tasks": tasks,
    }


def _learned(status: Status) -> Json:
    habits = status.habits
    return {
        "per_turn_usd": status.turn.usd,
        "per_agent_usd": status.agent.usd,
        "turns_per_min": habits.turns_per_min,
        "turns_per_declared_turn": habits.turns_per_guess,
        "pace": habits.pace,
        "hi_factor": habits.hi_factor,
        "pct5h_per_usd": status.points_per_usd(FIVE_HOURS.name),
        "pct7d_per_usd": status.points_per_usd(WEEK.name),
        "calibrated": habits.calibrated,
        "priced_at": {"model": status.conversation.model, "context": status.conversation.context},
    }


def _task(progress: Progress) -> Json:
    task = progress.task
    return {
        "description": task.request.description,
        "session": task.session,
        "started_at": task.started_at,
        "paused": task.pause and task.pause.reason,
        "folder": task.folder,
        "state": progress.state,
        "spent_usd": progress.spent.usd,
        "expected_usd": task.quote.usd,
        "to_come_usd": progress.to_come.usd,
        "to_come_points": progress.points_to_come,
    }
