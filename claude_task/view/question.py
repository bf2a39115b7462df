"""The questions that the user is asked, and what Claude is told of the answers."""

from claude_task.model.cost.cost import Cost, added
from claude_task.model.decision.alternatives import FOR_THE_USER
from claude_task.model.decision.verdict import Decision
from claude_task.model.stop import LONGEST_WAIT, Stop, ends_at, lasts_until_reset
from claude_task.stops.approval import Pending
from claude_task.stops.questions import Question, Resolution, name_of
from claude_task.stops.workflows import Held
from claude_task.tasks.estimate import Estimate
from claude_task.view.estimate import LONGEST_TITLE, change_in
from claude_task.view.figures import size
from claude_task.view.numbers import amount, clock, count, dollars, label_of, points
from claude_task.view.stops import halt_dialog
from claude_task.view.text import joined, plain, say, shorten
from claude_task.view.verdict_line import level_after


def task_question(question: Question) -> str:
    estimate = question.estimate
    unanswered = say("ask.start")
    if question.starts_at:
        unanswered = say("ask.starts_at", time=clock(ends_at(question.stop), estimate.now))
    outlook = joined(" ", _at_the_limit(estimate), _to_type(estimate))
    return joined("\n", _what_has_changed(question), *_figures(estimate), outlook, unanswered)


def task_choices(question: Question) -> dict[str, str]:
    """The recommended one says so."""
    estimate = question.estimate
    choices = {"start": _start_key(question.stop, estimate.now)}
    if question.stop.causes and estimate.can_park:
        choices["wait"] = say("choice.wait", time=clock(ends_at(question.stop), estimate.now))
    if question.offer:
        size = change_in(question.offer, estimate.now)
        choices[name_of(question.offer)] = say(f"choice.{question.offer.kind}", change=size)
    choices["decline"] = say("choice.decline")
    if estimate.recommended in choices:
        choices[estimate.recommended] = say("choice.recommended", choice=choices[estimate.recommended])
    return choices


def resolution(resolved: Resolution) -> str:
    """For Claude."""
    if resolved.how == "changed" and resolved.estimate:
        request = resolved.estimate.request
        work = size(request.turns, None if request.turns else request.minutes, request.agents)
        return say("answer.changed", size=joined(" ", work, *sorted(set(request.agent_specs))))
    return say(f"answer.{resolved.how}", time=clock(resolved.until, resolved.now))


def _start_key(stop: Stop, now: float) -> str:
    for cause in stop.causes:
        if lasts_until_reset(stop, cause):
            return say("choice.start_until_reset", time=clock(cause.resets_at, now))
    return say("choice.start")


def _what_has_changed(question: Question) -> str:
    if question.earlier is None:
        return ""
    before = {cause.limit: cause.used for cause in question.earlier.causes}
    changes = []
    for name, projection in question.estimate.judged.decision.windows.items():
        limit = projection.limit
        levels = amount(limit, before.get(name, 0)), amount(limit, projection.standing.used)
        if name in before and levels[0] != levels[1]:
            changes.append(say("ask.moved", window=label_of(limit), before=levels[0], now=levels[1]))
    has_new_cause = any(cause.limit not in before for cause in question.stop.causes)
    if not changes and (has_new_cause or question.stop.verdict != question.earlier.verdict):
        changes.append(say("ask.less_room"))
    return joined(" ", *changes)


def _at_the_limit(estimate: Estimate) -> str:
    cause = estimate.judged.decision.tightest
    if cause is None or cause.standing.is_full:
        return ""
    if cause.limit.is_ours:
        return say("ask.at_your_line")
    if cause.standing.has_extra_usage:
        return say("ask.billed_past_it")
    is_soon = cause.standing.resets_at - estimate.now <= LONGEST_WAIT
    return say(
        "ask.goes_on" if is_soon else "ask.stops_until", time=clock(cause.standing.resets_at, estimate.now)
    )


def _to_type(estimate: Estimate) -> str:
    for other in estimate.alternatives:
        if other.kind in FOR_THE_USER and other.judged.decision.verdict == "ok":
            return say(f"ask.fits_{other.kind}", name=str(other.value).capitalize(), value=other.value)
    return ""


def approval_dialog(subject: Estimate | Pending) -> str:
    if isinstance(subject, Estimate):
        stop = subject.judged.decision.as_stop("task", "", "", subject.now)
        return joined("\n", *_figures(subject), _at_the_limit(subject), _start_key(stop, subject.now))
    if subject.stops[0].kind == "request":
        return halt_dialog(subject.stops[0], subject.now)
    cost = added(Cost(stop.usd, stop.load) for stop in subject.stops)
    levels = []
    for standing in subject.standings.values():
        level = f"{label_of(standing.limit)} {amount(standing.limit, standing.used)}"
        if cost.load or cost.usd:
            level += f" → {amount(standing.limit, standing.used + standing.amount(cost))}"
        levels.append(level)
    agents = count("agents", sum(stop.agents for stop in subject.stops))
    heading = say(f"ask.{subject.stops[0].kind}", amount=agents, usd=dollars(cost.usd))
    return f"{heading}\n{' · '.join(levels)}"


def workflow_question(held: Held, now: float) -> str:
    heading = say("workflow.heading", finished=held.finished, running=held.running)
    waits = ""
    if held.step.until:
        waits = say("halt.goes_on_at", time=clock(ends_at(held.step.stop), now))
    last = joined(" ", waits, say("halt.ask"))
    return "\n".join([heading, _levels(held.decision, now), *_warnings(held.decision), last])


def workflow_choices(stop: Stop, now: float) -> dict[str, str]:
    wait = say("choice.wait", time=clock(ends_at(stop), now))
    return {"go_on": say("choice.go_on"), "wait": wait, "stop": say("choice.stop")}


def _figures(estimate: Estimate) -> list[str]:
    decision = estimate.judged.decision
    description = shorten(plain(estimate.request.description), LONGEST_TITLE)
    heading = joined(
        " ", say("ask.heading", description=description, size=_size(estimate)), _chance(decision)
    )
    lines = [heading, _levels(decision, estimate.now), *_warnings(decision)]
    if decision.too_many_agents:
        lines.append(say("why.agents", most=estimate.max_agents))
    return lines


def _size(estimate: Estimate) -> str:
    """In points of the limit that matters most, or else in dollars."""
    decision = estimate.judged.decision
    projection = decision.tightest or next(iter(decision.windows.values()), None)
    if projection and projection.points and not projection.limit.is_budget:
        return points(projection.limit, projection.points.expected)
    return dollars(estimate.judged.forecast.expected.usd)


def _chance(decision: Decision) -> str:
    cause = decision.tightest
    if cause is None or not cause.chance:
        return ""
    tenths = round(10 * cause.chance)
    if tenths in (0, 10):  # it is never certain
        return say("ask.chance_low" if tenths == 0 else "ask.chance_high")
    return say("ask.chance", n=tenths)


def _levels(decision: Decision, now: float) -> str:
    return " · ".join(level_after(projection, now) for projection in decision.windows.values())


def _warnings(decision: Decision) -> list[str]:
    lines = []
    for projection in decision.windows.values():
        if projection.standing.is_full:
            key = "why.paid" if projection.standing.is_paid else "why.full"
            lines.append(say(key, windows=label_of(projection.limit)))
    return lines
