import pytest

from claude_task.store.prices import load_prices


@pytest.mark.parametrize(
    ("spelling", "model"),
    [
        ("claude-sonnet-4-6[1m]", "claude-sonnet-4-6"),
        ("claude-haiku-4-5-20251001", "claude-haiku-4-5"),
        ("claude-opus-4-20250514", "claude-opus-4-0"),
        ("us.anthropic.claude-opus-4-1-20250805-v1:0", "claude-opus-4-1"),
        ("anthropic.claude-opus-4-6-v1", "claude-opus-4-6"),
        ("claude-sonnet-4-5@20250929", "claude-sonnet-4-5"),
        ("anthropic/claude-opus-4.8", "claude-opus-4-8"),
        ("claude-3-5-haiku-latest", "claude-3-5-haiku"),
        ("opus[1m]", "claude-opus-5-6"),
        ("opusplan", "claude-sonnet-5-6"),
        ("fable", "claude-fable-5-2"),
    ],
)
def test_spellings(spelling, model):
    price = load_prices({})[spelling]
    assert (price.model, price.guessed) == (model, False)


@pytest.mark.parametrize(
    ("model", "like"), [("claude-opus-9", "opus"), ("something-else", "sonnet"), ("", "sonnet")]
)
def test_an_unknown_model_takes_a_flagged_family_price(model, like):
    prices = load_prices({})
    assert prices[model].guessed
    assert prices[model].output == prices[like].output > 0
