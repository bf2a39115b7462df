"""The questions that the user is asked, and what Claude is told of the answers."""

from claude_task.model.cost.load import Cost, added
from claude_task.model.decision.verdict import MOST_AGENTS, Decision
from claude_task.model.stop import Stop, ends_at
from claude_task.stops.approval import Pending
from claude_task.stops.questions import Question, Resolution
from claude_task.stops.workflows import Held
from claude_task.tasks.estimate import Estimate
from claude_task.view.estimate import LONGEST_TITLE, change_in
from claude_task.view.numbers import amount, clock, count, dollars, figure, label_of
from claude_task.view.stops import halt_dialog
from claude_task.view.text import joined, plain, say, shorten
from claude_task.view.verdict_line import level_after


def task_question(question: Question) -> str:
    estimate = question.estimate
    last = []
    for alternative in estimate.alternatives:
        if alternative.kind != "wait" and alternative.judged.decision.verdict == "ok":
            last.append(say("ask.would_fit", change=change_in(alternative, estimate.now)))
            break
    if question.starts_at:
        last.append(say("ask.starts_at", time=clock(question.starts_at, estimate.now)))
    return "\n".join([*_figures(estimate), joined(" ", *last, say("ask.start"))])


def task_choices(question: Question) -> dict[str, str]:
    estimate = question.estimate
    decision = estimate.judged.decision
    choices = {"start": say("choice.start")}
    if decision.verdict == "confirm" and decision.causes:
        resets_at = min(cause.standing.resets_at for cause in decision.causes)
        choices["start_until_reset"] = say("choice.start_until_reset", time=clock(resets_at, estimate.now))
    if estimate.relief and estimate.can_park:
        choices["wait"] = say("choice.wait", time=clock(estimate.relief.at, estimate.now))
    choices["decline"] = say("choice.decline")
    return choices


def resolution(resolved: Resolution) -> str:
    return say(f"answer.{resolved.how}", time=clock(resolved.until, resolved.now))


def approval_dialog(subject: Estimate | Pending) -> str:
    if isinstance(subject, Estimate):
        return "\n".join(_figures(subject))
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
    lines = [say("ask.heading", description=description, **_size(estimate))]
    if decision.windows:
        lines.append(_levels(decision, estimate.now))
    return lines + _warnings(decision)


def _size(estimate: Estimate) -> dict[str, str]:
    """In points of the limit that matters most, or else in dollars."""
    decision = estimate.judged.decision
    for projection in [*decision.causes, *decision.windows.values()]:
        if projection.limit.is_budget:
            break
        if projection.points:
            expected = say("points", n=figure(projection.limit, projection.points.expected))
            return {"expected": expected, "high": figure(projection.limit, projection.points.high)}
    forecast = estimate.judged.forecast
    return {"expected": dollars(forecast.expected.usd), "high": dollars(forecast.high.usd)}


def _levels(decision: Decision, now: float) -> str:
    return " · ".join(level_after(projection, now) for projection in decision.windows.values())


def _warnings(decision: Decision) -> list[str]:
    lines = []
    for projection in decision.windows.values():
        if projection.standing.is_full:
            key = "why.paid" if projection.standing.is_paid else "why.full"
            lines.append(say(key, windows=label_of(projection.limit)))
    if decision.too_many_agents:
        lines.append(say("why.agents", most=MOST_AGENTS))
    return lines
