"""Load: tokens weighted the way the subscription's meter counts them, which is not list price."""

from claude_task.model.cost.cost import Corrections, Cost
from claude_task.model.cost.prices import Price, Tokens

# Users measured Haiku 4.5 = 1, Sonnet 5.5 = 1.5, Opus 5.5 = 2.2 and Fable 5.1 = 10. Dividing by those
# models' input prices lets every other model scale by its list price within the family.
WEIGHT_PER_INPUT_DOLLAR = {"haiku": 1 / 1, "sonnet": 1.5 / 2, "opus": 2.2 / 4, "fable": 10 / 10}
# From the same measurements, against one input token.
CACHE_WRITE = 1.25
OUTPUT = 5
CACHE_READ = 0.025


def cost_of(
    price: Price, tokens: Tokens, corrections: Corrections, context: float = 0, fast: bool = False
) -> Cost:
    usd = price.usd(tokens, context, fast)
    if fast:  # it spends credits, not the plan
        return Cost(usd, 0)
    load = 0.0
    for kind, part in load_parts(price, tokens).items():
        load += corrections.get(kind, 1) * part
    return Cost(usd, corrections.get(price.family, 1) * load)


def load_parts(price: Price, tokens: Tokens) -> dict[str, float]:
    """The published formula, one term for each kind of token."""
    weight = WEIGHT_PER_INPUT_DOLLAR[price.family] * price.metered_input / 1e6
    return {
        "input": weight * (tokens.input + CACHE_WRITE * (tokens.write_5m + tokens.write_1h)),
        "output": weight * OUTPUT * tokens.output,
        "cache_read": weight * CACHE_READ * tokens.cache_read,
    }
