"""An estimate, as text."""

from math import ceil

import click

from claude_task.model.decision.alternatives import Alternative
from claude_task.model.decision.projection import Projection
from claude_task.tasks.estimate import Estimate
from claude_task.view.figures import SMALLEST_SHOWN, rises, size, use_now, with_remarks
from claude_task.view.layout import labelled
from claude_task.view.numbers import amount, clock, count, dollars, exact, kilo, label_of
from claude_task.view.pace import estimate_rows
from claude_task.view.text import explain, joined, plain, say, shorten
lazy from claude_task.tasks.overrun import Overrun

MOST_LINES = 9  # Claude pays to read them
LONGEST_TITLE = 60
COLOURS = {"ok": "green", "confirm": "yellow", "refuse": "red", "unknown": "blue"}


def as_text(estimate: Estimate) -> list[str]:
    rows = _figures(estimate) + estimate_rows(estimate.pace, estimate.now)
    notes = _notes(estimate)
    if notes:
        rows.append(("label.note", "; ".join(notes)))
    verdict_place = len(rows)
    for alternative in estimate.best_alternatives[: MOST_LINES - 1 - len(rows)]:
        rows.append(("label.try", _alternative(alternative, estimate.now)))
    lines = labelled(rows)
    lines.insert(verdict_place, _verdict(estimate))
    return lines


def _figures(estimate: Estimate) -> list[tuple[str, str]]:
    request = estimate.request
    forecast = estimate.judged.forecast
    expected = {}
    high = {}
    levels_now = []
    levels_after = []
    for name, projection in estimate.judged.decision.windows.items():
        if projection.points and not projection.limit.is_budget:
            expected[name] = projection.points.expected
            high[name] = projection.points.high
        levels_now.append(use_now(projection.standing, estimate.now))
        levels_after.append(_after(projection))

    declared = size(request.turns, request.minutes, request.agents, minutes_first=True)
    p90 = say("estimate.p90", factor=f"{forecast.high.usd / forecast.expected.usd:.2f}")
    rows = [
        ("label.task", f"{shorten(plain(request.description), LONGEST_TITLE)} ({declared})"),
        ("label.expect", _cost(forecast.expected.usd, expected)),
        ("label.bad", f"{_cost(forecast.high.usd, high)}   {p90}"),
    ]
    if levels_now:
        rows.append(("label.now", joined(" / ", *levels_now)))
    if any(levels_after):
        rows.append(("label.after", joined(" / ", *levels_after)))
    return rows


def _cost(usd: float, points: dict[str, float]) -> str:
    return joined(" → ", dollars(usd), " / ".join(rises(points)))


def _after(projection: Projection) -> str:
    limit = projection.limit
    if projection.at_most is not None:
        return f"{label_of(limit)} {say('estimate.at_most', percent=amount(limit, projection.at_most))}"
    if projection.after is None:
        return ""
    expected = amount(limit, projection.after.expected)
    high = amount(limit, projection.after.high)
    remarks = []
    if high != expected:
        remarks.append(say("estimate.bad", percent=high))
    if projection.others >= SMALLEST_SHOWN:
        remarks.append(say("estimate.others", percent=amount(limit, projection.others)))
    if projection.after_reset >= SMALLEST_SHOWN:
        remarks.append(say("estimate.after_reset", percent=amount(limit, projection.after_reset)))
    return with_remarks(f"{label_of(limit)} {expected}", remarks)


def _verdict(estimate: Estimate) -> str:
    verdict = estimate.judged.decision.verdict
    name = click.style(say(f"verdict.{verdict}"), fg=COLOURS[verdict], bold=True)
    return joined(" ", name, _reasons(estimate), _instruction(estimate))


def verdict_and_reason(estimate: Estimate) -> str:
    return joined(" ", say(f"verdict.{estimate.judged.decision.verdict}"), _reasons(estimate))


def overrun_line(overrun: Overrun) -> str:
    key = "overrun.unestimated"
    if overrun.description:
        key = "overrun.task"
    return _about_overrun(key, overrun)


def short_overrun(overrun: Overrun) -> str:
    if overrun.description:
        return _about_overrun("shown.overrun", overrun)
    return _about_overrun("shown.unestimated", overrun)


def _about_overrun(key: str, overrun: Overrun) -> str:
    cause = overrun.cause
    return say(
        key,
        description=shorten(overrun.description or "", LONGEST_TITLE),
        turns=count("turns", overrun.turns),
        window=label_of(cause.limit),
        now=amount(cause.limit, cause.standing.used),
        after=amount(cause.limit, cause.peak),
    )


def _reasons(estimate: Estimate) -> str:
    too_many = ""
    if estimate.judged.decision.too_many_agents:
        too_many = say("why.agents", most=estimate.max_agents)
    return joined(" ", _reason(estimate), too_many)


def _reason(estimate: Estimate) -> str:
    decision = estimate.judged.decision
    causes = decision.causes
    if decision.verdict == "ok":
        return say("why.fits")
    if decision.verdict == "unknown":
        return say(f"why.{estimate.no_reading or 'no_rate'}", windows=_labels(causes))
    if not causes:  # the number of agents alone
        return ""
    full = [cause for cause in causes if cause.standing.is_full]
    if full:
        return say("why.paid" if full[0].standing.is_paid else "why.full", windows=_labels(full))
    return " ".join(_threshold_passed(cause) for cause in causes)


def _threshold_passed(cause: Projection) -> str:
    threshold = cause.limit.confirm_at
    if cause.verdict == "refuse":
        threshold = cause.limit.refuse_at
    key = f"why.{cause.verdict}"
    if cause.after and cause.after.expected < threshold:
        key += "_in_bad_case"
    reason = say(key, windows=label_of(cause.limit), level=exact(cause.limit, threshold))
    if cause.verdict == "refuse" and cause.limit.reserve > 0:
        return f"{reason} {say('why.reserve')}"
    return reason


def _labels(projections: list[Projection]) -> str:
    return say("and").join(label_of(projection.limit) for projection in projections)


def _instruction(estimate: Estimate) -> str:
    decision = estimate.judged.decision
    now = estimate.now
    if estimate.parked_until:
        return say("do.parked", time=clock(estimate.parked_until, now))
    if decision.retry_at:
        return say("do.retry", time=clock(decision.retry_at, now), seconds=ceil(decision.retry_at - now))
    if decision.override:
        return say(f"do.{decision.override}")
    if decision.proceed:
        return say("do.go")
    if estimate.has_worsened:
        return say("do.ask_again")
    if estimate.attended:
        return say("do.confirm" if estimate.shows_dialogs else "do.confirm_by_typing")
    if any(alternative.kind != "wait" for alternative in estimate.best_alternatives):
        return say("do.refuse")
    return say("do.refuse_until", time=clock(max(cause.standing.resets_at for cause in decision.causes), now))


def _alternative(alternative: Alternative, now: float) -> str:
    decision = alternative.judged.decision
    peaks = []
    for projection in decision.windows.values():
        if projection.after:
            peaks.append(f"{label_of(projection.limit)} {amount(projection.limit, projection.peak)}")
    remarks = []
    if peaks:
        remarks.append(say("estimate.bad", percent=" / ".join(peaks)))
    return f"{change_in(alternative, now)} → {with_remarks(say(f'verdict.{decision.verdict}'), remarks)}"


def change_in(alternative: Alternative, now: float) -> str:
    key = f"try.{alternative.kind}"
    value = alternative.value
    if value is None or isinstance(value, str):
        return say(key, value=value)
    if alternative.kind == "wait":
        return say(key, value=clock(value, now))
    return say(key, amount=count(alternative.kind.removesuffix("_alone"), value))


def _notes(estimate: Estimate) -> list[str]:
    conversation = estimate.judged.workload.conversation
    notes = []
    if estimate.unsaved_in:
        notes.append(say("note.unsaved", path=estimate.unsaved_in))
    if estimate.beside_open_task:
        notes.append(say("note.beside"))
    if not estimate.session:
        notes.append(say("note.no_session"))
    elif conversation.cold:
        notes.append(say("note.cold", tokens=kilo(conversation.context)))
    if estimate.is_extra_usage:
        notes.append(say("note.extra_usage"))
    if estimate.budget_goes_in:
        notes.append(say("note.set_a_budget", path=estimate.budget_goes_in))
    if conversation.fast:
        notes.append(say("note.fast"))
    if estimate.uses_fable:
        notes.append(say("note.fable"))
    if estimate.guessed_prices:
        notes.append(say("note.guessed", models=", ".join(estimate.guessed_prices)))
    for problem in estimate.unread_definitions:
        notes.append(explain(problem))
    return notes
