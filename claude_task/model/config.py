"""What config.toml can set."""

from msgspec import Struct

from claude_task.model.forecast.calibration import DEFAULT_ALPHA


class Config(Struct, frozen=True):
    confirm_at: float = 85
    refuse_at: float = 100
    alpha: float = DEFAULT_ALPHA
    language: str = ""  # empty follows the locale
    prices: dict[str, dict[str, float]] = {}
