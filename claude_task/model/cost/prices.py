"""List prices."""

from typing import NamedTuple

from claude_task.model.cost.names import ALIASES, DEFAULT_FAMILY, FAMILIES, family_of, is_model, normalise

LONG_PROMPT = 100_000  # tokens; above this, `Price.factor_above_100k_prompt` applies


class Tokens(NamedTuple):
    input: float = 0
    write_5m: float = 0
    write_1h: float = 0
    cache_read: float = 0
    output: float = 0

    @classmethod
    def written(cls, count: float, for_an_hour: bool) -> Tokens:
        if for_an_hour:
            return cls(write_1h=count)
        return cls(write_5m=count)


class Price(NamedTuple):
    """Dollars per million tokens."""

    model: str
    input: float
    output: float
    write_5m: float
    write_1h: float
    cache_read: float
    fast_factor: float
    factor_above_100k_prompt: float
    family: str
    metered_input: float  # the input price that the plan's meter goes by, which no override changes
    guessed: bool = False

    @property
    def is_claude(self) -> bool:
        return self.metered_input > 0

    def usd(self, tokens: Tokens, context: float = 0, fast: bool = False) -> float:
        """What `tokens` cost, when sent in requests of about `context` prompt tokens each."""
        listed = (
            self.input * tokens.input
            + self.write_5m * tokens.write_5m
            + self.write_1h * tokens.write_1h
            + self.cache_read * tokens.cache_read
            + self.output * tokens.output
        )
        if context > LONG_PROMPT:
            listed *= self.factor_above_100k_prompt
        if fast:
            listed *= self.fast_factor
        return listed / 1e6


class PriceList:
    """Finds a price for any model id or alias. `listed` has each family's newest model first."""

    def __init__(self, listed: list[Price]) -> None:
        self._listed = {price.model: price for price in listed}
        self._by_spelling = dict(self._listed)
        self._newest: dict[str, Price] = {}
        for price in self._listed.values():
            self._newest.setdefault(price.family, price)

    def __getitem__(self, model: str) -> Price:
        if model not in self._by_spelling:
            self._by_spelling[model] = self._find(normalise(model))
        return self._by_spelling[model]

    def _find(self, name: str) -> Price:
        for spelling in (name, f"{name}-0", f"claude-{name}"):
            if spelling in self._listed:
                return self._listed[spelling]
        newest = self._newest[family_of(name) or DEFAULT_FAMILY]
        if name in FAMILIES or name in ALIASES:
            return newest
        if name and not is_model(name):
            newest = newest._replace(metered_input=0)
        return newest._replace(model=name, guessed=True)
