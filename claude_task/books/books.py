"""The books: everything that a use case consults, each part worked out once, and for one session's purse."""

from contextlib import suppress
from functools import cached_property

from claude_task.books.ledger import Ledger
from claude_task.books.metering import Metering
from claude_task.books.purses import Purses
from claude_task.books.reservations import Reservations
from claude_task.books.workspace import Workspace
from claude_task.client.caller import Caller
from claude_task.client.environment import as_subject
from claude_task.client.transcripts.scan import Scan
from claude_task.model.cost.conversation import Conversation
from claude_task.model.cost.cost import Cost
from claude_task.model.cost.tariff import Tariff
from claude_task.model.forecast.calibration import Occasion, calibrate
from claude_task.model.forecast.habits import Habits
from claude_task.model.forecast.lessons import lesson_from
from claude_task.model.job import job_behind
from claude_task.model.limits.accounts import account_named
from claude_task.model.limits.limit import DAY
from claude_task.model.limits.purse import BILLED, NOBODY, Purse
from claude_task.model.limits.readings import Readings
from claude_task.model.limits.rules import Rules
from claude_task.model.limits.standing import Standings, budget_standing, leaving_its_reserve, room_in
from claude_task.model.stop import off_until, reach_of
from claude_task.model.task.board import Board
from claude_task.store import records
from claude_task.store.config import config_in_force
from claude_task.store.home import Home
from claude_task.store.prices import load_prices
from claude_task.store.records import Seeds
from claude_task.store.summary import config_checksum, mentions_a_budget
lazy from claude_task.books.budgets import billed_today, read_bills
lazy from claude_task.model.decision.verdict import Situation
lazy from claude_task.model.forecast.forecaster import Forecaster
lazy from claude_task.store.jobs import load_job

RECENT_SESSIONS = 5  # few, because each costs a read of the index on every call
RECENT_DAYS = 7
SEED_SESSIONS = 10
SEED_DAYS = 30
FEWEST_SEED_RESPONSES = 5
JOBS_SHARE = 0.5  # of what is left, at most, when other work is judged


class Books:
    """Get them from `opening.py`. Only the workspace needs the lock."""

    def __init__(self, home: Home, ledger: Ledger, now: float) -> None:
        self.home = home
        self.now = now
        self.ledger = ledger
        self.config_checksum = config_checksum(home)  # first, so that an edit in between is seen next time
        self.config, self.config_problem = config_in_force(home)
        self.prices = load_prices(self.config.prices)
        self.workspace = Workspace(home)
        self.purses = Purses(home, ledger.library, self.prices, now)
        self.meterings: dict[Purse, Metering] = {}

    @property
    def board(self) -> Board:
        return self.workspace.board

    @property
    def reservations(self) -> Reservations:
        return Reservations(self.home, self.board, self.ledger, self.now)

    @property
    def rules(self) -> Rules:
        return Rules(self.config.settings(), self.board.grants)

    @property
    def has_unread_budget(self) -> bool:
        return bool(self.config_problem) and not self.config.budget and mentions_a_budget(self.home)

    @cached_property
    def bills(self) -> Readings:
        """Each period's billed spend. It is kept only once a budget is set."""
        if not self.rules.budgets:
            return {}
        return read_bills(self.home, self.ledger.library, self.purses, self.config.prices, self.now)

    @property
    def budgets(self) -> Readings:
        return {name: self.bills[name] for name in self.rules.budgets}

    @property
    def billed_today(self) -> float:
        if self.bills:
            return self.bills["day"].used
        return billed_today(self.ledger.library, self.purses, Tariff(self.prices), self.now)

    def budget_standings(self) -> Standings:
        standings = {}
        for name, reading in self.budgets.items():
            standings[name] = budget_standing(self.rules.limit_of(reading, BILLED), reading)
        return standings

    def metering(self, session: str) -> Metering:
        """Of the session's account. Off a plan, it has no readings."""
        return self.metering_of(self.purses.of_session(session))

    def metering_of(self, purse: Purse) -> Metering:
        if purse not in self.meterings:
            account = account_named(self.purses.accounts, purse)
            self.meterings[purse] = Metering(self.home, account, self.ledger.library, self.purses, self.now)
        return self.meterings[purse]

    def tariff(self, session: str) -> Tariff:
        return Tariff(self.prices, self.metering(session).meter.corrections)

    def standings(self, session: str, headless: bool = False) -> Standings:
        """Of the limits that apply to the session."""
        standings = self.metering(session).standings(self.rules, headless, session) | self.budget_standings()
        return {name: standings[name] for name in self._readings_that_apply(session)}

    def _readings_that_apply(self, session: str) -> Readings:
        plan = self.metering(session).readings
        if self.purses.of_session(session) == NOBODY:
            return {}
        if plan and job_behind(session):  # it waits for the reset, and spends no extra usage
            return plan
        return self.rules.that_apply(plan, self.budgets, self.purses.is_on_credits(session), self.now)

    def situation(self, caller: Caller, own_work: Cost) -> Situation:
        """`own_work` is what the caller's session has running beside the work to be judged."""
        purse = self.purses.of_session(caller.session)
        standings = self.standings(caller.session, caller.headless)
        others = own_work
        of_jobs = Cost()
        for session in self.reservations.sessions():
            is_own = session == caller.session or (caller.job and job_behind(session) == caller.job)
            if not is_own and job_behind(session):
                of_jobs = of_jobs.plus(self._reserved_from(purse, session))
            elif not is_own:
                others = others.plus(self._reserved_from(purse, session))
        if not job_behind(caller.session):  # a job can pause at the limit, and a person cannot
            of_jobs = of_jobs.at_most(room_in(standings).times(JOBS_SHARE))
        others = others.plus(of_jobs)
        approved_up_to = {}
        for name, standing in standings.items():
            approved_up_to[name] = reach_of(self.board.grants, "confirm", name, purse, standing.resets_at)
        is_off = self.off_until(caller) > 0 and not job_behind(caller.session)
        max_agents = self.config.max_agents
        return Situation(self.now, standings, others, approved_up_to, caller.attended, max_agents, is_off)

    def off_until(self, caller: Caller) -> float:
        return off_until(self.board.grants, as_subject(caller.folder), self.now)

    def _reserved_from(self, purse: Purse, session: str) -> Cost:
        """A session's load counts on its own account alone, and its dollars wherever they are billed."""
        reserved = self.reservations.of_session(session, self.tariff(session))
        if job := load_job(self.home, job_behind(session)):  # it pauses at its line
            reserved = reserved.at_most(room_in(leaving_its_reserve(self.standings(session), job)))
        usd, load = reserved
        if self.purses.of_session(session) != purse:
            load = 0
        if not self.budgets.keys() & self._readings_that_apply(session):
            usd = 0
        return Cost(usd, load)

    def forecaster(self, session: str, conversation: Conversation) -> Forecaster:
        occasion = Occasion(session, conversation.effort, conversation.context_at_prompt)
        return Forecaster(self.habits(occasion), self.tariff(session))

    def habits(self, occasion: Occasion) -> Habits:
        return calibrate(self.seeds.lessons, self.workspace.history, self.config.alpha, occasion)

    @cached_property
    def seeds(self) -> Seeds:
        seeds = records.load(self.home, Seeds)
        if seeds is None:
            seeds = self._take_seeds()
            with suppress(OSError):  # they are taken again next time
                records.save(self.home, seeds)
        return seeds

    def _take_seeds(self) -> Seeds:
        since = self.now - SEED_DAYS * DAY
        lessons = []
        for session in self.ledger.library.latest_sessions(SEED_SESSIONS, since):
            work = self.ledger.session(session, since)
            if len(work) >= FEWEST_SEED_RESPONSES and self.prices[work[-1].model].is_claude:
                lessons.append(lesson_from(work, self.prices))
        return Seeds(lessons)

    @cached_property
    def recent_scans(self) -> dict[str, Scan]:
        """The main conversations of the latest sessions, oldest first."""
        library = self.ledger.library
        since = self.now - RECENT_DAYS * DAY
        scans = {}
        for session in library.latest_sessions(RECENT_SESSIONS, since):
            scans[session] = library.main_scan(session, since)
        return scans

    def read_ahead(self, session: str) -> None:
        """Do the slow reading that a use case for `session` may need, so that none is under the lock."""
        self.ledger.read_ahead(session, self.now - DAY)  # first, so that the meter too sees its newest rows
        self.metering(session)
        self.budgets  # noqa: B018
        self.seeds  # noqa: B018
        self.recent_scans  # noqa: B018
        for task in self.board.tasks.values():
            self.metering(task.session)
            self.ledger.task(task)
        for launch in self.board.launches:
            self.ledger.launch(launch)
