"""A stop is work that limits keep from going on. A grant is the user's yes to one.

Both are named tuples, so that the light path can read them with `json` alone.
"""

from itertools import product
from typing import Any, Literal, NamedTuple, get_args

from claude_task.model.limits.limit import BUDGETS, DAY, HOUR
from claude_task.model.limits.purse import BILLED, Purse
from claude_task.model.limits.readings import RESET_MARGIN_SECONDS, Reading, same_window

type Verdict = Literal["ok", "unknown", "confirm", "refuse"]  # mildest first
type Kind = Literal["task", "launch", "workflow", "request", "job"]
type Answer = Literal["", "later", "wait", "stop"]  # a yes leaves a grant instead, and no stop
# The first three are of one piece of work. A "confirm" spares later tasks the question, and a "line"
# moves a reserve or a budget. "off" silences the plan's verdicts, everywhere or in one folder.
type Scope = Literal["task", "launch", "workflow", "confirm", "line", "off"]

NEVER = 10**11
LONGEST_WAIT = 6 * HOUR  # a reset further off is news for the user, not a way to do the work
LONGEST_UNATTENDED_WAIT = 600  # a bare `claude -p` stays running for as long as it waits
TURN_TAKING_SECONDS = 4  # after a reset, between one session's work and the next
MOST_TURNS_TAKEN = 5
LAUNCH_GRANT_SECONDS = 1800
LAUNCH_LEEWAY = 1.2  # the same launch is priced a little higher a few turns later; a dearer model is more


class Cause(NamedTuple):
    """One limit that is in the way, as the user is shown it."""

    limit: str
    used: float
    resets_at: float
    up_to: float = 0  # how far a yes would reach
    line: float = 0  # where the user has set work to stop
    verdict: Verdict = "refuse"

    @property
    def reading(self) -> Reading:
        return Reading(self.limit, self.used, self.resets_at, at=0)


class Stop(NamedTuple):
    kind: Kind
    subject: str  # a task's or a job's id, a workflow's run, a launch's type, or a request's session
    session: str
    at: float
    causes: list[Cause]
    verdict: Verdict = "refuse"
    extra_usage: bool = False
    relief_at: float = 0  # where a forecast has found the first reset that will do
    agents: int = 0  # these three are a launch's size
    usd: float = 0
    load: float = 0
    answer: Answer = ""
    answered_at: float = 0

    @property
    def is_about_money(self) -> bool:
        return any(cause.limit in BUDGETS for cause in self.causes)


class Grant(NamedTuple):
    scope: Scope
    subject: str  # the stop's, or a purse and a limit, or a folder
    ends_at: float
    verdict: Verdict = "confirm"  # the worst that it covers
    extra_usage: bool = False
    up_to: float = 0  # of a limit, or a launch's dollars
    line: float = 0  # the one that it moves; it lapses when the user moves that line themselves


def stop_from(values: list[Any]) -> Stop:
    """From its JSON."""
    stop = Stop(*values)
    return stop._replace(causes=[Cause(*cause) for cause in stop.causes])


def severity(verdict: Verdict) -> int:
    return get_args(Verdict.__value__).index(verdict)


def ends_at(stop: Stop) -> float:
    """The reset that ends it: the last among the limits that gave its verdict."""
    resets = [cause.resets_at for cause in stop.causes if cause.verdict == stop.verdict]
    return stop.relief_at or max(resets, default=NEVER)


def goes_on_at(stop: Stop, now: float, longest_wait: float = LONGEST_WAIT) -> float | None:
    """When the work goes on if nobody answers. Nobody has agreed to spend tomorrow's budget."""
    if stop.is_about_money or ends_at(stop) - now > longest_wait:
        return None
    return ends_at(stop) + RESET_MARGIN_SECONDS


def in_turn(at: float, ahead: int) -> float:
    """So that work goes on in order after a reset, and each sees what the last has taken."""
    return at + TURN_TAKING_SECONDS * min(ahead, MOST_TURNS_TAKEN)


def share_a_line(one: Stop, other: Stop) -> bool:
    """Whether both are requests at the same reserve or budget, in the same period."""
    if not one.kind == other.kind == "request":
        return False
    for own, theirs in product(one.causes, other.causes):
        if (own.limit, own.line) == (theirs.limit, theirs.line) and same_window(
            own.resets_at, theirs.resets_at
        ):
            return True
    return False


def grants_for(stop: Stop, account: Purse, now: float) -> list[Grant]:
    """What a yes to the stop gives. Only one to a request moves a reserve or a budget."""
    grants = []
    if stop.kind == "launch":
        ends = now + LAUNCH_GRANT_SECONDS
        up_to = LAUNCH_LEEWAY * stop.usd
        grants.append(Grant("launch", _subject_of(stop), ends, stop.verdict, stop.extra_usage, up_to))
    elif stop.kind == "workflow":
        grants.append(Grant("workflow", stop.subject, now + DAY, stop.verdict, stop.extra_usage))
    elif stop.kind == "task":  # it ends with its task
        grants.append(Grant("task", stop.subject, NEVER, stop.verdict, stop.extra_usage))
    for cause in stop.causes:
        subject = limit_of_purse(cause.limit, account)
        if stop.kind == "request":
            grants.append(Grant("line", subject, cause.resets_at, up_to=cause.up_to, line=cause.line))
        elif stop.kind == "task" and cause.verdict == "confirm":
            up_to = NEVER if lasts_until_reset(stop, cause) else cause.up_to
            grants.append(Grant("confirm", subject, cause.resets_at, up_to=up_to))
    return grants


def lasts_until_reset(stop: Stop, cause: Cause) -> bool:
    """A yes to a `confirm` on a short window. On the week or a budget it would sign away days."""
    return stop.verdict == cause.verdict == "confirm" and cause.reading.limit.seconds <= LONGEST_WAIT


def off_until(grants: list[Grant], folder: str, now: float) -> float:
    """Zero while claude-task is on. A grant's subject is empty, or a folder that ends in a separator."""
    ends = [grant.ends_at for grant in grants if grant.scope == "off" and folder.startswith(grant.subject)]
    return max((at for at in ends if now < at), default=0)


def covers(grant: Grant, stop: Stop, now: float) -> bool:
    """A yes covers the work that was shown, at the verdict that was shown, and nothing worse."""
    if (grant.scope, grant.subject) != (stop.kind, _subject_of(stop)) or now >= grant.ends_at:
        return False
    if stop.extra_usage and not grant.extra_usage:
        return False
    return severity(stop.verdict) <= severity(grant.verdict) and stop.usd <= grant.up_to


def reach_of(
    grants: list[Grant], scope: Scope, limit: str, account: Purse, resets_at: float, line: float = 0
) -> float:
    """How far the user has let one period of a limit go. Zero if they have not."""
    wanted = (scope, limit_of_purse(limit, account), line)
    reach = 0.0
    for grant in grants:
        if (grant.scope, grant.subject, grant.line) == wanted and same_window(grant.ends_at, resets_at):
            reach = max(reach, grant.up_to)
    return reach


def _subject_of(stop: Stop) -> str:
    if stop.kind == "launch":  # a type is not one piece of work until its session is named
        return f"{stop.session}/{stop.subject}"
    return stop.subject


def limit_of_purse(limit: str, account: Purse) -> str:
    if limit in BUDGETS:
        return f"{BILLED}/{limit}"
    return f"{account}/{limit}"
