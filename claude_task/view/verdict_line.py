"""A verdict in one line, for the user. Claude Code's default view folds away what the estimate prints."""

from claude_task.model.decision.projection import Projection
from claude_task.model.decision.verdict import MOST_AGENTS
from claude_task.tasks.estimate import Estimate
from claude_task.view.figures import with_remarks
from claude_task.view.numbers import amount, clock, dollars, label_of, out_of
from claude_task.view.text import say, shorten

LONGEST_TITLE = 30


def verdict_line(estimate: Estimate) -> str:
    decision = estimate.judged.decision
    projections = decision.causes or list(decision.windows.values())
    figures = []
    if not any(projection.after for projection in projections):
        forecast = estimate.judged.forecast
        expected, high = dollars(forecast.expected.usd), dollars(forecast.high.usd)
        figures.append(say("shown.dollars", expected=expected, high=high))
    for projection in projections:
        figures.append(level_after(projection, estimate.now))
    if decision.too_many_agents:
        figures.append(say("why.agents", most=MOST_AGENTS))
    return say(
        "shown.verdict",
        verdict=say(f"verdict.{decision.verdict}"),
        description=shorten(estimate.request.description, LONGEST_TITLE),
        figures=" · ".join(figures),
    )


def level_after(projection: Projection, now: float) -> str:
    """With the bad case and the reset, if this limit is in the way."""
    limit = projection.limit
    text = f"{label_of(limit)} {amount(limit, projection.standing.used)}{out_of(limit)}"
    if projection.after:
        text += f" → {amount(limit, projection.after.expected)}"
    if projection.verdict not in ("confirm", "refuse"):
        return text
    if projection.after:
        text = with_remarks(text, [say("estimate.bad", percent=amount(limit, projection.peak))])
    return text + say("comma") + say("now.resets", time=clock(projection.standing.resets_at, now))
