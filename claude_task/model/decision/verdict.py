"""The four verdicts over all limits, and when a `confirm` need not ask."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from claude_task.model.cost.cost import Cost
from claude_task.model.decision.projection import Demand, Projection, grade, project
from claude_task.model.limits.rules import MOST_AGENTS
from claude_task.model.limits.standing import Standings
from claude_task.model.stop import Cause, Kind, Stop, Verdict, severity

# These are policy, not measurements.
RETRY_SECONDS = 600
RESET_SOON_BELOW = 90

type Override = Literal["reset_soon", "approved", "unattended", "job", "old_reading", "off"]


class Situation(Struct, frozen=True):
    """All that a verdict depends on, apart from the work itself."""

    now: float
    standings: Standings
    others: Cost = Cost()  # what other running work still expects to spend
    approved_up_to: dict[str, float] = {}  # by limit, from an earlier yes to a `confirm`
    attended: bool = True
    max_agents: int = MOST_AGENTS
    is_off: bool = False


class Decision(Struct, frozen=True):
    verdict: Verdict
    proceed: bool
    windows: dict[str, Projection]  # by limit
    too_many_agents: bool = False
    override: Override | None = None
    retry_at: float | None = None

    @property
    def causes(self) -> list[Projection]:
        """The limits that gave the verdict."""
        return [projection for projection in self.windows.values() if projection.verdict == self.verdict]

    @property
    def tightest(self) -> Projection | None:
        """The limit that the work is likeliest to reach, of those that are in the way."""
        return min(self.causes, key=lambda cause: 1 if cause.chance is None else cause.chance, default=None)

    def as_stop(self, kind: Kind, subject: str, session: str, now: float) -> Stop:
        causes = []
        for name, projection in self.windows.items():
            standing = projection.standing
            if projection.verdict in ("confirm", "refuse"):
                up_to = projection.peak + projection.limit.margin  # so that the next small task need not ask
                causes.append(
                    Cause(name, standing.used, standing.resets_at, up_to, verdict=projection.verdict)
                )
        extra_usage = any(projection.standing.is_full for projection in self.windows.values())
        return Stop(kind, subject, session, now, causes, self.verdict, extra_usage)


def decide(situation: Situation, demand: Demand) -> Decision:
    if situation.is_off:
        return _decide_while_off(situation, demand)
    decision = _decide_now(situation, demand)
    if decision.proceed:
        return decision
    return replace(decision, retry_at=_retry_at(situation, demand))


def on_fresh_readings(situation: Situation) -> Situation:
    """Only these may stop work that is under way: an old one would stay, since only a request renews it."""
    fresh = {}
    for name, standing in situation.standings.items():
        if standing.is_fresh(situation.now):
            fresh[name] = standing
    return replace(situation, standings=fresh)


def after_resets(situation: Situation, until: float) -> Situation:
    """The situation at `until`, if nothing is spent before then."""
    standings = {}
    approved_up_to = dict(situation.approved_up_to)
    for name, standing in situation.standings.items():
        if standing.resets_at <= until:
            approved_up_to.pop(name, None)
            standing = replace(standing, used=0, uncounted=Cost(), resets_at=until + standing.limit.seconds)
        standings[name] = standing
    return replace(situation, now=until, standings=standings, approved_up_to=approved_up_to)


def _decide_while_off(situation: Situation, demand: Demand) -> Decision:
    """Only a budget can still stop the work."""
    budgets = {name: standing for name, standing in situation.standings.items() if standing.limit.is_budget}
    by_budgets = decide(replace(situation, standings=budgets, is_off=False), replace(demand, agents=0))
    if not by_budgets.proceed:
        return by_budgets
    return replace(_decide_now(situation, demand), proceed=True, override="off")


def _decide_now(situation: Situation, demand: Demand) -> Decision:
    projections = {}
    verdicts: list[Verdict] = []
    for name, standing in situation.standings.items():
        projections[name] = project(standing, demand, situation.others)
        verdicts.append(projections[name].verdict)
    too_many_agents = demand.agents > situation.max_agents
    if too_many_agents:
        verdicts.append("confirm")
    if not verdicts:
        verdicts.append("unknown")
    verdict = max(verdicts, key=severity)

    decision = Decision(verdict, verdict in ("ok", "unknown"), projections, too_many_agents)
    if verdict == "confirm":
        override = _override(situation, decision)
        return replace(decision, proceed=override is not None, override=override)
    return decision


def _override(situation: Situation, decision: Decision) -> Override | None:
    excuses = [_excuse(situation, cause) for cause in decision.causes]
    if decision.too_many_agents or None in excuses:
        if situation.attended:
            return None
        return "unattended"
    if "approved" in excuses:
        return "approved"
    return "reset_soon"


def _excuse(situation: Situation, projection: Projection) -> Override | None:
    standing = projection.standing
    resets_soon = standing.resets_at - situation.now <= standing.limit.soon_seconds
    fits_after_reset = grade(standing.limit, projection.after_reset) == "ok"
    # What the user has set aside is not going to waste.
    if resets_soon and standing.used < RESET_SOON_BELOW and fits_after_reset and not standing.limit.is_ours:
        return "reset_soon"
    if projection.peak < situation.approved_up_to.get(standing.limit.name, 0):
        return "approved"
    return None


def _retry_at(situation: Situation, demand: Demand) -> float | None:
    """A reset within ten minutes after which the task could start without a question."""
    for standing in sorted(situation.standings.values(), key=lambda standing: standing.resets_at):
        if standing.resets_at - situation.now > RETRY_SECONDS:
            break
        later = after_resets(situation, standing.resets_at)
        if _decide_now(later, replace(demand, reach={})).proceed:
            return standing.resets_at
    return None
