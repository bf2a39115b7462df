"""An estimate, as text."""

from math import ceil

import click

from claude_task.model.cost.prices import family_of
from claude_task.model.decision.alternatives import Alternative
from claude_task.model.decision.verdict import MOST_AGENTS, Projection
from claude_task.model.limits.readings import FULL
from claude_task.tasks.estimating import Estimate
from claude_task.view.figures import rises, size, use_now, with_remarks
from claude_task.view.layout import labelled
from claude_task.view.text import clock, count, dollars, explain, kilo, percent, plain, say, shorten

MOST_LINES = 9
COLOURS = {"ok": "green", "confirm": "yellow", "refuse": "red", "unknown": "blue"}


def as_text(reply: Estimate) -> list[str]:
    figures, notes = _figures(reply), _notes(reply)
    if notes:
        figures.append(("label.note", "; ".join(notes)))
    options = [("label.try", _alternative(found, reply.now)) for found in reply.alternatives]
    lines = labelled(figures + options[: MOST_LINES - 1 - len(figures)])
    verdict = reply.judged.decision.verdict
    name = click.style(say(f"verdict.{verdict}"), fg=COLOURS[verdict], bold=True)
    lines.insert(len(figures), " ".join([name, *_reasons(reply), _instruction(reply)]))
    return lines


def _figures(reply: Estimate) -> list[tuple[str, str]]:
    request, forecast, windows = reply.request, reply.judged.forecast, reply.judged.decision.windows
    points = {name: window.points for name, window in windows.items() if window.points}
    declared = size(request.turns, request.minutes, request.agents, minutes_first=True)
    p90 = say("estimate.p90", factor=f"{forecast.high.usd / forecast.expected.usd:.2f}")
    rows = [
        ("label.task", f"{shorten(plain(request.description), 60)} ({declared})"),
        (
            "label.expect",
            _cost(forecast.expected.usd, {name: both.expected for name, both in points.items()}),
        ),
        (
            "label.bad",
            f"{_cost(forecast.high.usd, {name: both.high for name, both in points.items()})}   {p90}",
        ),
        ("label.now", " / ".join(use_now(window.standing, reply.now) for window in windows.values())),
        ("label.after", " / ".join(filter(None, (_after(name, window) for name, window in windows.items())))),
    ]
    return [(key, text) for key, text in rows if text]


def _cost(usd: float, points: dict[str, float]) -> str:
    return " → ".join(filter(None, [dollars(usd), " / ".join(rises(points))]))


def _after(name: str, window: Projection) -> str:
    if window.at_most is not None:
        return f"{say(name)} {say('estimate.at_most', percent=percent(name, window.at_most))}"
    if window.after is None:
        return ""
    expected, high = (percent(name, value) for value in window.after)
    remarks = [say("estimate.bad", percent=high)] if high != expected else []
    for key, points in (("estimate.others", window.others), ("estimate.after_reset", window.after_reset)):
        if points >= 0.05:
            remarks.append(say(key, percent=percent(name, points)))
    return with_remarks(f"{say(name)} {expected}", remarks)


def _reasons(reply: Estimate) -> list[str]:
    decision = reply.judged.decision
    windows = say("and").join(map(say, decision.causes))
    full = say("and").join(
        say(name) for name, window in decision.causes.items() if window.standing.reading.used >= FULL
    )
    reasons = {
        "ok": say("why.fits"),
        "unknown": say(f"why.{reply.no_reading or 'no_rate'}", windows=windows),
        "confirm": windows and say("why.confirm", windows=windows, percent=f"{reply.config.confirm_at:g}"),
        "refuse": say(
            "why.full" if full else "why.refuse",
            windows=full or windows,
            percent=f"{reply.config.refuse_at:g}",
        ),
    }
    agents = say("why.agents", most=MOST_AGENTS) if decision.too_many_agents else ""
    return list(filter(None, [reasons[decision.verdict], agents]))


def _instruction(reply: Estimate) -> str:
    decision = reply.judged.decision
    if decision.retry_at:
        return say(
            "do.retry",
            time=clock(decision.retry_at, reply.now),
            seconds=ceil(decision.retry_at - reply.now),
        )
    return say(f"do.{decision.override or ('go' if decision.proceed else decision.verdict)}")


def _alternative(found: Alternative, now: float) -> str:
    value, amount, decision = found.value, "", found.judged.decision
    if isinstance(value, int | float):
        value, amount = (
            (clock(value, now), "")
            if found.kind == "wait"
            else (value, count(found.kind.removesuffix("_alone"), value))
        )
    peaks = [f"{say(name)} {percent(name, w.peak)}" for name, w in decision.windows.items() if w.after]
    verdict = with_remarks(
        say(f"verdict.{decision.verdict}"), [say("estimate.bad", percent=" / ".join(peaks))] * bool(peaks)
    )
    return f"{say(f'try.{found.kind}', value=value, amount=amount)} → {verdict}"


def _notes(reply: Estimate) -> list[str]:
    conversation = reply.judged.plan.conversation
    notes = [
        reply.unsaved_in and say("note.unsaved", path=reply.unsaved_in),
        not reply.session and say("note.no_session"),
        conversation.cold and reply.session and say("note.cold", tokens=kilo(conversation.context)),
        conversation.fast and say("note.fast"),
        uses_fable(reply) and say("note.fable"),
        bool(reply.guessed_prices) and say("note.guessed", models=", ".join(reply.guessed_prices)),
        *map(explain, reply.unread_definitions),
    ]
    return [note for note in notes if isinstance(note, str) and note]


def uses_fable(reply: Estimate) -> bool:
    plan = reply.judged.plan
    return "fable" in map(family_of, [plan.conversation.model, *(agent.model for agent in plan.agents)])
