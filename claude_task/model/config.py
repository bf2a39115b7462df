"""What config.toml can set."""

from msgspec import Struct

from claude_task.model.forecast.calibration import DEFAULT_ALPHA
from claude_task.model.limits.limit import WINDOWS
from claude_task.model.limits.rules import MOST_AGENTS, Setting


class Config(Struct, frozen=True, forbid_unknown_fields=True):
    confirm_at: float = 85
    refuse_at: float = 100
    max_agents: int = MOST_AGENTS
    compact: bool | None = None  # unset, it is off, and may be suggested once
    alpha: float = DEFAULT_ALPHA
    language: str = ""  # empty follows the locale
    prices: dict[str, dict[str, float]] = {}
    windows: dict[str, dict[str, float]] = {}  # each one's own table
    budget: dict[str, float] = {}  # dollars, by period

    def settings(self) -> dict[str, Setting]:
        shared = Setting(self.confirm_at, self.refuse_at)
        settings = {}
        for name in WINDOWS:
            settings[name] = shared._replace(**self.windows.get(name, {}))
        for name, usd in self.budget.items():
            settings[name] = shared._replace(size=usd)
        return settings
