"""The price table that ships with the package, with the user's overrides on top."""

import os
from typing import Any

from claude_task.model.cost.prices import DEFAULT_FAMILY, Price, PriceList, family_of


def load_prices(overrides: dict[str, dict[str, Any]]) -> PriceList:
    with open(os.path.join(os.path.dirname(__file__), "prices.csv"), encoding="utf-8") as table:
        rows = [line.split(",") for line in table.read().split()[1:]]
    listed = [
        Price._make([model, *map(float, rest), family_of(model) or DEFAULT_FAMILY, False])
        for model, *rest in rows
    ]
    shipped = PriceList(listed)
    changed = [shipped[model]._replace(**rates, guessed=False) for model, rates in overrides.items()]
    return PriceList(listed + changed)
