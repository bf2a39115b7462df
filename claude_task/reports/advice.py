"""Which savings are worth the user's attention."""

from claude_task.model.cost.load import Cost
from claude_task.reports.savings import Saving

MOST_ADVICE = 3
# A smaller saving is not worth a change of habit. It needs the share, and either of the amounts.
LEAST_SHARE = 0.02  # of the period's spend
LEAST_POINTS = 1  # of a week
LEAST_USD = 1
# Nearly every history would be cheaper on a smaller model, and that alone has a price in quality.
LAST_RESORT = "main_on_sonnet"


def choose_advice(savings: list[Saving], total: Cost, weekly_rate: float | None, hurt: bool) -> list[Saving]:
    """`hurt` says that work was cut off or paid for, without which the last resort is not offered."""
    shares = {}
    for saving in savings:
        shares[saving.change] = _share(saving.saved, total, weekly_rate)
    advice = []
    for saving in savings:
        if shares[saving.change] >= LEAST_SHARE and (hurt or saving.change != LAST_RESORT):
            advice.append(saving)
    advice.sort(key=lambda saving: (saving.change == LAST_RESORT, -shares[saving.change]))
    return advice[:MOST_ADVICE]


def _share(saved: Cost, total: Cost, weekly_rate: float | None) -> float:
    """By points where they are known and large enough, or else by dollars. Zero for a trifle."""
    if weekly_rate and weekly_rate * saved.load >= LEAST_POINTS:
        return saved.load / total.load
    if saved.usd >= LEAST_USD:
        return saved.usd / total.usd
    return 0
