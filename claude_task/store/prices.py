"""The price table that ships with the package, with the user's overrides on top."""

import os
from functools import cache
from typing import Any

from claude_task.model.cost.conversation import Conversation, TurnPricer
from claude_task.model.cost.cost import Corrections
from claude_task.model.cost.names import DEFAULT_FAMILY, family_of
from claude_task.model.cost.prices import Price, PriceList, Tokens

TABLE = os.path.join(os.path.dirname(__file__), "prices.csv")
USUAL_TURN = Tokens(write_5m=1_500, cache_read=70_000, output=600)


def load_prices(overrides: dict[str, dict[str, Any]]) -> PriceList:
    listed = list(_shipped_prices())
    shipped = PriceList(listed)
    changed = []
    for model, changes in overrides.items():
        changed.append(shipped[model]._replace(**changes, guessed=False))
    return PriceList(listed + changed)


@cache  # with a budget, one turn's hook asks for prices several times
def _shipped_prices() -> tuple[Price, ...]:
    with open(TABLE, encoding="utf-8") as table:
        rows = table.read().split()[1:]
    listed = []
    for row in rows:
        model, *rates = row.split(",")
        family = family_of(model) or DEFAULT_FAMILY
        listed.append(Price._make([model, *map(float, rates), family, float(rates[0]), False]))
    return tuple(listed)


def pricer_for(
    conversation: Conversation, overrides: dict[str, dict[str, float]], corrections: Corrections
) -> TurnPricer:
    return TurnPricer(conversation, load_prices(overrides)[conversation.model], corrections)


def own_over_listed(models: set[str], overrides: dict[str, dict[str, float]]) -> dict[str, float]:
    """What a usual turn costs on each at the user's prices, against the list's."""
    own, listed = load_prices(overrides), load_prices({})
    return {model: own[model].usd(USUAL_TURN) / listed[model].usd(USUAL_TURN) for model in models}
