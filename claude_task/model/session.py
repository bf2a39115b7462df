"""What is known of one Claude Code session.

These records are named tuples, so that the light path can store them with `json` alone.
"""

from typing import NamedTuple

from claude_task.model.cost.names import is_cloud_id, is_model
from claude_task.model.limits.purse import BILLED, NOBODY, Purse, Stay, is_plan
from claude_task.model.limits.readings import FRESH_SECONDS, Level, Reading, Readings, could_follow, latest_of

IDLE_SECONDS = 30 * 60
USUAL_CONTEXT_LIMIT = 200_000
LARGE_CONTEXT_LIMIT = 1_000_000


class Snapshot(NamedTuple):
    """What the client last said about one session."""

    session: str
    at: float  # when it last showed API activity, or was first seen
    folder: str = ""
    transcript: str = ""
    model: str = ""
    model_name: str = ""
    effort: str = ""
    fast: bool = False
    usd: float = 0
    api_ms: float = 0
    context: float = 0
    context_limit: float = 0
    last_read: float = 0
    last_output: float = 0
    cache_expires_at: float = 0
    cache_lasts_an_hour: bool = True
    sent: dict[str, Level] = {}  # by window, to spot a repeat
    stays: list[Stay] = []
    responded_at: float = 0  # when `sent` last came with a response

    @property
    def purse(self) -> Purse | None:
        if self.stays:
            return self.stays[-1].purse
        return None

    @property
    def account(self) -> str | None:
        """The one that it last reported."""
        for stay in reversed(self.stays):
            if is_plan(stay.purse):
                return stay.purse
        return None

    @property
    def is_off_plan(self) -> bool:
        """As far as its status line shows."""
        if self.sent:
            return False
        is_foreign = bool(self.model) and not is_model(self.model.lower())
        return self.purse in (BILLED, NOBODY) or is_foreign or is_cloud_id(self.model)

    @property
    def keeps_a_long_cache(self) -> bool:
        """As its status line shows. On extra usage the client shortens it."""
        return bool(self.model_name and self.cache_expires_at) and self.cache_lasts_an_hour

    def as_it_sees(self, readings: Readings, now: float) -> Readings:
        """Its own fresh readings beat its account's, unless those could be the same meter a moment later."""
        own = {name: reading for name, reading in self.latest().items() if now < reading.resets_at}
        if not own or not 0 <= now - self.responded_at < FRESH_SECONDS:
            return readings
        if all(name in readings and could_follow(readings[name], own[name]) for name in own):
            return readings
        return latest_of([*readings.values(), *own.values()])

    def is_cold(self, now: float) -> bool:
        return 0 < self.cache_expires_at <= now and self.context > 0

    def readings(self) -> list[Reading]:
        readings = []
        for window, level in self.sent.items():
            readings.append(Reading(window, level.used, level.resets_at, self.at, self.session))
        return readings

    def latest(self) -> Readings:
        return latest_of(self.readings())


class Work(NamedTuple):
    """A stretch of work: a task, or turns with no estimate."""

    since: float = 0
    usd_at_start: float = 0  # by the session's own counter
    task: str = ""
    turns: int = 0  # counted only where there is no task
    rechecked_usd: float = 0  # what it had spent when it was last judged again
    told_until: dict[str, float] = {}  # by limit: that its rest may not fit, which holds until the reset


class Watch(NamedTuple):
    """What the per-turn hook remembers about one agent, main or sub."""

    at: float = 0
    prompt_at: float = 0
    typed_at: float = 0  # the latest prompt that was the user's own
    model: str = ""
    trail: dict[str, list[float]] = {}  # by window: how full it was after each of the latest turns
    told_until: float = 0  # the reset that the latest notice since that prompt named
    told_near: dict[str, float] = {}  # by `Landing.subject`: silent until then, or until the next prompt
    told_full_until: float = 0
    told_paid_until: float = 0
    locked_out_until: float = 0  # after a notice, the limit was hit
    scheduled: list[int] = []  # the fingerprints of the prompts that are due to come by themselves
    work: Work = Work()
    at_rest_since: float = 0  # its last turn ended then, with nothing asked and no agent running
    compacts_from: float = 0  # tokens of context, after a compaction that failed or was interrupted
    asked_about_expiry: float = 0  # of the cache
    transcript: str = ""  # the main conversation's
    # The plugin's events do not say these two.
    shows_dialogs: bool = True
    attended: bool = False


class Plugin(NamedTuple):
    """When this version's plugin was last heard from in a session."""

    at: float
    is_interactive: bool
    saw_machine_prompt: bool = False  # which the hook that follows would take for a typed one


def context_limit_for(context: float) -> float:
    """For when the client has not said."""
    if context < USUAL_CONTEXT_LIMIT:
        return USUAL_CONTEXT_LIMIT
    return LARGE_CONTEXT_LIMIT
