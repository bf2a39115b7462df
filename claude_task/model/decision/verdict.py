"""The four verdicts, and when a `confirm` need not ask."""

from typing import Literal, NamedTuple, get_args

from msgspec import Struct
from msgspec.structs import replace

from claude_task.model.config import Config
from claude_task.model.limits.readings import WINDOW_SECONDS, same_window
from claude_task.model.limits.standing import Standing
from claude_task.model.task.records import Approval, Verdict

MILDEST_FIRST: tuple[Verdict, ...] = get_args(Verdict)
MOST_AGENTS = 4
RESET_SOON_SECONDS = 600
RESET_SOON_BELOW = 90
APPROVAL_MARGIN = 5

Override = Literal["reset_soon", "approved", "unattended"]


class Range(NamedTuple):
    expected: float
    high: float


class Demand(Struct, frozen=True):
    """The load that a task asks for."""

    load: Range
    reach: dict[str, float] = {}  # by window: the most it could spend before that window resets
    agents: int = 0


class Situation(Struct, frozen=True):
    now: float
    standings: dict[str, Standing]
    others: float = 0  # load that other running work still expects to spend
    approvals: dict[str, Approval] = {}
    attended: bool = True
    config: Config = Config()


class Projection(Struct, frozen=True):
    standing: Standing
    verdict: Verdict
    points: Range | None = None
    after: Range | None = None
    others: float = 0
    after_reset: float = 0  # the part of the bad case that falls into the next window
    at_most: float | None = None  # from a measured bound, when there is no rate

    @property
    def peak(self) -> float:
        return max(self.after.high, self.after_reset) if self.after else self.standing.used


class Decision(Struct, frozen=True):
    verdict: Verdict
    proceed: bool
    windows: dict[str, Projection]
    too_many_agents: bool = False
    override: Override | None = None
    retry_at: float | None = None

    @property
    def causes(self) -> dict[str, Projection]:
        return {name: window for name, window in self.windows.items() if window.verdict == self.verdict}


def judge(situation: Situation, demand: Demand) -> Decision:
    decision = _judge_now(situation, demand)
    return decision if decision.proceed else replace(decision, retry_at=_retry_at(situation, demand))


def after_resets(situation: Situation, until: float) -> Situation:
    """The situation at `until`, if nothing is spent before then."""
    standings = {
        name: replace(old, used=0, uncounted=0, resets_at=until + WINDOW_SECONDS[name])
        if old.resets_at <= until
        else old
        for name, old in situation.standings.items()
    }
    return replace(situation, now=until, standings=standings)


def approvals_for(decision: Decision) -> dict[str, Approval]:
    """What a yes to this decision leaves behind for later tasks."""
    return {
        name: Approval(window.standing.resets_at, window.peak + APPROVAL_MARGIN)
        for name, window in decision.windows.items()
        if window.verdict == "confirm"
    }


def _judge_now(situation: Situation, demand: Demand) -> Decision:
    windows = {name: _judge_window(situation, name, demand) for name in situation.standings}
    verdicts: list[Verdict] = [window.verdict for window in windows.values()] or ["unknown"]
    if too_many := demand.agents > MOST_AGENTS:
        verdicts.append("confirm")
    verdict = max(verdicts, key=MILDEST_FIRST.index)
    decision = Decision(verdict, verdict in ("ok", "unknown"), windows, too_many)
    if verdict == "confirm" and (override := _override(situation, decision)):
        return replace(decision, proceed=True, override=override)
    return decision


def _grade(percent: float, config: Config) -> Verdict:
    percent = round(percent, 9)  # so that 84.99999999999999 is 85
    return "refuse" if percent >= config.refuse_at else "confirm" if percent >= config.confirm_at else "ok"


def _judge_window(situation: Situation, name: str, demand: Demand) -> Projection:
    standing = situation.standings[name]
    if standing.rate is None:
        return _judge_without_rate(situation, standing, demand)
    points = Range(*(standing.rate * load for load in demand.load))
    reach = standing.rate * demand.reach.get(name, demand.load.high)
    others = standing.rate * situation.others
    after = Range(*(standing.used + others + min(part, reach) for part in points))
    after_reset = max(0, points.high - reach)
    verdict = _grade(max(after.high, after_reset), situation.config)
    return Projection(standing, verdict, points, after, others, after_reset)


def _judge_without_rate(situation: Situation, standing: Standing, demand: Demand) -> Projection:
    if (verdict := _grade(standing.used, situation.config)) != "ok":
        return Projection(standing, verdict)
    if standing.bound is not None:
        at_most = standing.used + standing.bound * (standing.uncounted + situation.others + demand.load.high)
        if _grade(at_most, situation.config) == "ok":
            return Projection(standing, "ok", at_most=at_most)
    return Projection(standing, "unknown")


def _override(situation: Situation, decision: Decision) -> Override | None:
    excuses = {_excuse(situation, name, window) for name, window in decision.causes.items()}
    if decision.too_many_agents or None in excuses:
        return None if situation.attended else "unattended"
    return "approved" if "approved" in excuses else "reset_soon"


def _excuse(situation: Situation, name: str, window: Projection) -> Override | None:
    standing = window.standing
    soon = standing.resets_at - situation.now <= RESET_SOON_SECONDS
    if soon and standing.used < RESET_SOON_BELOW and _grade(window.after_reset, situation.config) == "ok":
        return "reset_soon"
    approval = situation.approvals.get(name)
    if approval and same_window(approval.resets_at, standing.resets_at) and window.peak < approval.up_to:
        return "approved"
    return None


def _retry_at(situation: Situation, demand: Demand) -> float | None:
    """A reset within ten minutes after which the task could start without a question."""
    for resets_at in sorted(standing.resets_at for standing in situation.standings.values()):
        soon = resets_at - situation.now <= RESET_SOON_SECONDS
        if soon and _judge_now(after_resets(situation, resets_at), replace(demand, reach={})).proceed:
            return resets_at
    return None
