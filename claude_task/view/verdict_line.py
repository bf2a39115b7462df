"""A verdict in one line, for the user. Claude Code's default view folds away what the estimate prints."""

from claude_task.view.figures import with_remarks
from claude_task.view.numbers import amount, clock, dollars, figure, label_of, out_of
from claude_task.view.text import say, shorten
lazy from claude_task.model.decision.projection import Projection
lazy from claude_task.tasks.estimate import Estimate
lazy from claude_task.view.waiting import parked_line

LONGEST_TITLE = 30


def verdict_line(estimate: Estimate, is_approved: bool = False) -> str:
    decision = estimate.judged.decision
    if estimate.parked_until:
        return parked_line(estimate.request.description, estimate.parked_until, estimate.now)
    projections = decision.causes or list(decision.windows.values())
    figures = []
    if not any(projection.after for projection in projections):
        forecast = estimate.judged.forecast
        expected, high = dollars(forecast.expected.usd), dollars(forecast.high.usd)
        figures.append(say("shown.dollars", expected=expected, high=high))
    for projection in projections:
        figures.append(level_after(projection, estimate.now))
    if decision.too_many_agents:
        figures.append(say("why.agents", most=estimate.max_agents))
    return say(
        "shown.verdict",
        verdict=say(
            "shown.going_ahead" if decision.override or is_approved else f"verdict.{decision.verdict}"
        ),
        description=shorten(estimate.request.description, LONGEST_TITLE),
        figures=" · ".join(figures),
    )


def level_after(projection: Projection, now: float) -> str:
    """With the bad case and the reset, if this limit is in the way."""
    limit = projection.limit
    text = f"{label_of(limit)} {amount(limit, projection.standing.used)}{out_of(limit)}"
    if projection.after:
        text += f" → {amount(limit, projection.after.expected)}"
    is_in_the_way = projection.verdict in ("confirm", "refuse")
    if is_in_the_way and projection.after:
        text = with_remarks(text, [say("estimate.bad", percent=amount(limit, projection.peak))])
    if projection.after and projection.others >= limit.hundredth / 2:  # or the sum would not add up
        others = amount(limit, projection.others) if limit.is_budget else figure(limit, projection.others)
        text = say("shown.with_others", level=text, amount=others)
    if is_in_the_way:
        text += say("comma") + say("now.resets", time=clock(projection.standing.resets_at, now))
    if projection.after and projection.points:
        before_reset = projection.after.expected - projection.standing.used - projection.others
        rest = projection.points.expected - before_reset
        if rest >= limit.hundredth:
            text += say("comma") + say("estimate.after_reset", percent=amount(limit, rest))
    return text
