"""Three and a half weeks of working days, for the sample page."""

import time
from random import Random

from claude_task.client.transcripts.sample import OPUS, SONNET
from claude_task.commands.sample.user import SampleUser
from claude_task.model.limits.calendar import period_around
from claude_task.model.limits.limit import DAY, FULL, HOUR, WEEK
from claude_task.model.task.task import Request

DAYS = 25
WORKING_DAYS = 5
FIRST_WEEK_USED = 84  # so that it runs out
FIRST_WEEK_DAYS = 5
PROJECTS = ("storefront", "billing", "mobile")
TASKS = (
    "Fix the parser",
    "Migrate the tests",
    "Speed up search",
    "Add invoice export",
    "Port the importer",
    "Upgrade the framework",
    "Write the API docs",
)


def work_for_a_month(folder: str) -> SampleUser:
    first_morning = period_around("day", time.time() - DAYS * DAY).start + 9 * HOUR
    user = SampleUser(folder, first_morning, FIRST_WEEK_USED, FIRST_WEEK_DAYS)
    dice = Random(2)
    for day in range(DAYS):
        is_locked_out = day < FIRST_WEEK_DAYS and _week_is_full(user)
        if day % 7 < WORKING_DAYS and not is_locked_out:
            user.client.now = first_morning + day * DAY
            model = dice.choice([OPUS, OPUS, OPUS, SONNET])
            user.client.start_session(f"{dice.getrandbits(32):08x}", dice.choice(PROJECTS), model)
            _work_for_a_day(user, dice)
    return user


def _work_for_a_day(user: SampleUser, dice: Random) -> None:
    user.take_turn()
    for _ in range(dice.randint(2, 5)):
        declared = dice.randint(10, 60)
        user.estimate(Request(dice.choice(TASKS), turns=declared))
        for _ in range(1 + round(declared * dice.lognormvariate(0, 0.6))):
            if user.client.used >= FULL:
                user.client.reject()
            if user.client.used >= FULL or _week_is_full(user):
                user.finish()
                return
            user.take_turn()
        user.finish()


def _week_is_full(user: SampleUser) -> bool:
    used: float = user.client.status_payload()["rate_limits"][WEEK.name]["used_percentage"]
    return used >= FULL
