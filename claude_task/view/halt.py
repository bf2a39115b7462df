"""What the user reads when work is halted at a reserve or a budget."""

from claude_task.model.limits.limit import Limit
from claude_task.model.limits.rules import Halt
from claude_task.view.numbers import clock, exact, label_of
from claude_task.view.text import joined, say


def halt_notice(halts: list[Halt], now: float, is_prompt: bool) -> str:
    way_on = "halt.next_prompt"
    if is_prompt:
        way_on = "halt.type_this"
    return joined(" ", say("halt.halted"), *halt_figures(halts, now), say(way_on, up_to=_up_to(halts)))


def halt_question(halts: list[Halt], sent_at: float | None, now: float) -> str:
    waits = ""
    if sent_at:
        waits = say("halt.sent_at", time=clock(sent_at, now))
    return "\n".join([*halt_figures(halts, now), joined(" ", waits, say("halt.ask"))])


def halt_choices(halts: list[Halt]) -> dict[str, str]:
    return {"send": say("halt.go_on", up_to=_up_to(halts)), "keep": say("cold.keep")}


def halt_dialog(halts: list[Halt], now: float) -> str:
    return "\n".join([*halt_figures(halts, now), halt_choices(halts)["send"]])


def halt_figures(halts: list[Halt], now: float) -> list[str]:
    lines = []
    for limit, reading, _ in halts:
        details = {
            "window": label_of(limit),
            "used": exact(limit, reading.used),
            "line": exact(limit, limit.stops_at),
        }
        lines.append(say(f"halt.{limit.unit}", time=clock(reading.resets_at, now), **details))
    return lines


def lifted_line(limit: Limit) -> str:
    return say("halt.lifted", window=label_of(limit), line=exact(limit, limit.stops_at))


def _up_to(halts: list[Halt]) -> str:
    return " / ".join(exact(halt.limit, halt.up_to) for halt in halts)
