"""The books: everything that a use case consults, each part worked out once."""

from functools import cached_property

from claude_task.model.config import Config
from claude_task.model.cost.conversation import Conversation
from claude_task.model.cost.load import Cost
from claude_task.model.cost.tariff import Tariff
from claude_task.model.decision.verdict import Situation
from claude_task.model.forecast.calibration import Occasion, calibrate
from claude_task.model.forecast.forecaster import Forecaster
from claude_task.model.forecast.habits import Habits
from claude_task.model.forecast.lessons import lesson_from
from claude_task.model.limits.limit import DAY
from claude_task.store import readings
from claude_task.store.prices import load_prices
from claude_task.store.records import Seeds
from claude_task.tasks.ledger import Ledger
from claude_task.tasks.metering import Metering
from claude_task.tasks.reservations import Reservations
from claude_task.tasks.workspace import Workspace

SEED_SESSIONS = 10
SEED_DAYS = 30
FEWEST_SEED_RESPONSES = 5


class Books:
    """Get them from `opening.py`."""

    def __init__(self, workspace: Workspace, config: Config, ledger: Ledger, now: float) -> None:
        self.workspace = workspace
        self.home = workspace.home
        self.board = workspace.board
        self.config = config
        self.ledger = ledger
        self.now = now
        self.prices = load_prices(config.prices)
        self.readings = readings.load_latest(self.home) or readings.latest_from_log(self.home, now)
        self.metering = Metering(self.home, workspace.meter, self.readings, ledger, self.prices, now)
        self.tariff = Tariff(self.prices, self.metering.current.corrections)
        self.standings = self.metering.standings(config, self.tariff)
        self.reservations = Reservations(self.home, self.board, ledger, self.tariff, now)

    @property
    def rates(self) -> dict[str, float]:
        rates = {}
        for name, standing in self.standings.items():
            if standing.rate:
                rates[name] = standing.rate
        return rates

    def situation(self, others: Cost, attended: bool = True) -> Situation:
        return Situation(self.now, self.standings, others, self.board.approvals, attended)

    def forecaster(self, session: str, conversation: Conversation) -> Forecaster:
        occasion = Occasion(session, conversation.effort, conversation.context)
        return Forecaster(self.habits(occasion), self.tariff)

    def habits(self, occasion: Occasion) -> Habits:
        return calibrate(self.seeds.lessons, self.workspace.history, self.config.alpha, occasion)

    @cached_property
    def seeds(self) -> Seeds:
        if self.workspace.seeds:
            return self.workspace.seeds
        since = self.now - SEED_DAYS * DAY
        lessons = []
        for session in self.ledger.library.latest_sessions(SEED_SESSIONS, since):
            work = self.ledger.session(session, since)
            if len(work) >= FEWEST_SEED_RESPONSES:
                lessons.append(lesson_from(work, self.prices))
        return Seeds(lessons)
