"""`status`, as text and as JSON."""

from math import inf
from typing import Any

from claude_task.model.task.records import Task
from claude_task.reports.status import Status
from claude_task.view.figures import use_now
from claude_task.view.layout import labelled
from claude_task.view.text import clock, dollars, kilo, say


def as_text(status: Status) -> list[str]:
    habits, conversation = status.habits, status.conversation
    now = " / ".join(
        use_now(standing, status.now, resets_within=inf) for standing in status.standings.values()
    )
    rates = {name: rate for name in status.standings if (rate := status.points_per_usd(name))}
    measured = " / ".join(
        say("status.rate", window=say(name), rate=f"{rate:.3g}") for name, rate in rates.items()
    )
    factor, turns = f"{habits.hi_factor:.2f}", f"{habits.turns_per_min:.2g}"
    return labelled(
        [
            ("label.now", now or say("status.no_reading")),
            *(("label.task", _task(task, status.now)) for task in status.tasks),
            (
                "status.label.turn",
                say(
                    "status.turn",
                    usd=dollars(status.turn.usd),
                    model=conversation.model,
                    tokens=kilo(conversation.context),
                ),
            ),
            ("status.label.agent", say("status.agent", usd=dollars(status.agent.usd))),
            ("status.label.rates", measured or say("not_measured")),
            (
                "status.label.learned",
                say("status.learned", tasks=habits.calibrated, factor=factor, turns=turns),
            ),
        ]
    )


def as_json(status: Status) -> dict[str, Any]:
    return {
        "windows": {
            name: {
                "reading": s.reading.used,
                "read_at": s.reading.at,
                "used": s.used,
                "resets_at": round(s.resets_at),
            }
            for name, s in status.standings.items()
        },
        "model": {
            "per_turn_usd": status.turn.usd,
            "per_agent_usd": status.agent.usd,
            "turns_per_min": status.habits.turns_per_min,
            "turns_per_declared_turn": status.habits.turns_per_guess,
            "pace": status.habits.pace,
            "hi_factor": status.habits.hi_factor,
            "pct5h_per_usd": status.points_per_usd("five_hour"),
            "pct7d_per_usd": status.points_per_usd("seven_day"),
            "calibrated": status.habits.calibrated,
            "priced_at": {"model": status.conversation.model, "context": status.conversation.context},
        },
        "tasks": [
            {
                "description": task.request.description,
                "session": task.session,
                "started_at": task.started_at,
                "paused": task.pause and task.pause.reason,
            }
            for task in status.tasks
        ],
    }


def _task(task: Task, now: float) -> str:
    state = say("status.paused" if task.is_paused else "status.running")
    return say(
        "status.task", description=task.request.description, time=clock(task.started_at, now), state=state
    )
