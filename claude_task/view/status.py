"""`status`, as text."""

from math import inf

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


def _task(task: Task, now: float) -> str:
    state = say("status.paused" if task.is_paused else "status.running")
    return say(
        "status.task", description=task.request.description, time=clock(task.started_at, now), state=state
    )
