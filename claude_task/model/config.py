"""What config.toml can set."""

from msgspec import Struct

from claude_task.model.forecast.calibration import DEFAULT_ALPHA
from claude_task.model.limits.limit import Limit


class Config(Struct, frozen=True):
    confirm_at: float = 85
    refuse_at: float = 100
    alpha: float = DEFAULT_ALPHA
    language: str = ""  # empty follows the locale
    prices: dict[str, dict[str, float]] = {}

    def applied_to(self, limit: Limit) -> Limit:
        return limit._replace(confirm_at=self.confirm_at, refuse_at=self.refuse_at)
