"""Which savings are worth the user's attention."""

from claude_task.model.cost.cost import Cost
from claude_task.reports.savings import Saving

MOST_ADVICE = 3
# A smaller saving is not worth a change of habit. It needs the share, and either of the amounts.
LEAST_SHARE = 0.02  # of the period's spend
LEAST_POINTS = 1  # of a week
LEAST_USD = 1
LEAST_POINTS_SHOWN = 0.05  # fewer would read as 0%
# Nearly every history would be cheaper on a smaller model, and that alone has a price in quality.
LAST_RESORT = "main_on_sonnet"


def choose_advice(savings: list[Saving], total: Cost, hurt: bool) -> list[Saving]:
    """The largest first. `hurt` says that work was cut off or paid for, which the last resort needs."""
    advice = []
    for saving in savings:
        if _share(saving.saved, total) >= LEAST_SHARE and (hurt or saving.change != LAST_RESORT):
            advice.append(saving)
    advice.sort(key=lambda saving: _share(saving.saved, total), reverse=True)
    return sorted(advice[:MOST_ADVICE], key=lambda saving: _as_shown(saving.saved), reverse=True)


def _as_shown(saved: Cost) -> tuple[float, float]:
    """Those in points come first, and then those in dollars."""
    return saved.load if saved.load >= LEAST_POINTS_SHOWN else 0, saved.usd


def _share(saved: Cost, total: Cost) -> float:
    """By points where they are known and large enough, or else by dollars. Zero for a trifle."""
    if saved.load >= LEAST_POINTS and total.load > 0:
        return saved.load / total.load
    if saved.usd >= LEAST_USD:
        return saved.usd / total.usd
    return 0
