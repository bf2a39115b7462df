"""What is known just before a request."""

from claude_task.client.environment import current_job, is_attended
from claude_task.client.protocol.events import Event, Prompt, Turn
from claude_task.live.failing_open import HOOK, attempt
from claude_task.model.limits.accounts import Account
from claude_task.model.limits.limit import Limit
from claude_task.model.limits.purse import BILLED
from claude_task.model.limits.readings import Readings
from claude_task.model.limits.rules import is_full
from claude_task.model.session import Snapshot, Watch, Work
from claude_task.model.summary import Banner, Summary
from claude_task.store import sessions
from claude_task.store.accounts import account_of, has_extra_usage
from claude_task.store.home import Home
lazy from claude_task.live import billing
lazy from claude_task.live.purse import with_a_purse
lazy from claude_task.tasks.tracking import is_on_a_plan


class Outlook:
    """`watch` is changed by whoever acts on it, and then saved."""

    def __init__(self, home: Home, watch: Watch, snapshot: Snapshot, banner: Banner | None) -> None:
        self._home = home
        self.watch = watch
        self.snapshot = snapshot
        self.banner = banner
        self.readings: Readings = {}
        self.limits: dict[str, Limit] = {}  # as the user has set them
        self.account = Account(BILLED)
        self.is_past_its_plan = False  # which is full, so that it is judged by the budgets alone
        self.on_credits = False

    @property
    def has_extra_usage(self) -> bool:
        return has_extra_usage(self._home, self.account.id)

    def is_subject_to(self, limit: Limit) -> bool:
        """A session that has reported no limits is only taken to be on the plan."""
        if self.snapshot.sent or limit.is_budget:
            return True
        return attempt(HOOK, lambda: is_on_a_plan(self._home, self.snapshot.session, self.watch.at), True)


def look_ahead(
    home: Home, event: Event, summary: Summary, now: float, recounts: bool, snapshot: Snapshot | None = None
) -> Outlook:
    """`recounts` brings the budgets up to date with the transcripts.

    `snapshot` is the checkpoint's own, whose fresh counter often makes that needless.
    """
    has_its_counter = snapshot is not None
    snapshot = snapshot or sessions.load_snapshot(home, event.session) or Snapshot(event.session, now)
    if summary.has_a_line or current_job():
        snapshot = with_a_purse(home, snapshot, event.folder)
    banner = summary.banners.get(event.session)
    watch = _updated(sessions.load_watch(home, event.session, event.agent), event, now)
    outlook = Outlook(home, watch._replace(work=_work(watch, event, snapshot, banner, now)), snapshot, banner)
    _find_readings(home, outlook, summary, now, recounts, has_its_counter)
    for window, reading in outlook.readings.items():
        outlook.limits[window] = summary.rules.limit_of(reading, outlook.account.id)
    return outlook


def _find_readings(
    home: Home, outlook: Outlook, summary: Summary, now: float, recounts: bool, has_its_counter: bool
) -> None:
    count = None
    if summary.rules.budgets or summary.has_unread_budget:
        counts = billing.recount if recounts else billing.as_last_counted
        if has_its_counter:
            counts = billing.at_the_checkpoint
        count = counts(home, outlook.snapshot, summary, now)
        outlook.snapshot = count.snapshot
        outlook.on_credits = count.on_credits
    outlook.account = account_of(home, outlook.snapshot, now)
    plan = outlook.readings = outlook.account.readings_in_force(now)
    if count:
        outlook.readings = billing.readings_that_apply(count, plan, summary, now)
    outlook.is_past_its_plan = not plan.keys() & outlook.readings and is_full(outlook.snapshot.latest(), now)


def is_typed(prompt: Prompt, watch: Watch) -> bool:
    return not prompt.is_from_client and prompt.fingerprint not in watch.scheduled


def _updated(watch: Watch, event: Event, now: float) -> Watch:
    watch = watch._replace(at=now, model=event.model or watch.model, shows_dialogs=event.shows_dialogs)
    watch = watch._replace(at_rest_since=0)
    if isinstance(event, Prompt):
        watch = watch._replace(transcript=event.transcript)
        watch = watch._replace(prompt_at=now, trail={}, attended=is_attended())
        if is_typed(event, watch):
            watch = watch._replace(told_until=0, told_near={}, typed_at=now)
    return watch


def _work(watch: Watch, event: Event, snapshot: Snapshot, banner: Banner | None, now: float) -> Work:
    """The stretch of work that this event is part of: a task, or all since the last task or typed prompt."""
    work = watch.work
    if banner:
        if work.task != banner.id:
            return Work(banner.started_at, banner.usd_at_start, task=banner.id)
        return work
    if work.task or not work.since or (isinstance(event, Prompt) and is_typed(event, watch)):
        return Work(now, snapshot.usd)
    if isinstance(event, Turn):
        return work._replace(turns=work.turns + 1)
    return work
