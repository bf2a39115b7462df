"""What a hook says of a config that cannot be read."""

from claude_task.client.environment import current_job
from claude_task.errors import UserError
from claude_task.live.outlook import Outlook
from claude_task.model.limits.rules import is_full
from claude_task.store.config import config_in_force
from claude_task.store.home import Home
from claude_task.store.sessions import is_attended
from claude_task.view.text import explain, say


def config_notice(home: Home) -> str:
    problem, has_last_good = _problem(home)
    return problem and say("notice.last_good" if has_last_good else "notice.problem", problem=problem)


def unread_budget_halt(home: Home, outlook: Outlook, now: float) -> str:
    """The one thing that does not fail open: billed work that nobody attends, with no budget to go by."""
    plan = outlook.account.readings_in_force(now)
    is_billed = not plan or outlook.on_credits or is_full(plan, now)
    is_watched = outlook.watch.attended or is_attended(home, outlook.snapshot.session)
    if not is_billed or (is_watched and not current_job()):
        return ""
    return say("halt.unread_budget", problem=_problem(home)[0])


def _problem(home: Home) -> tuple[str, bool]:
    try:
        _, problem = config_in_force(home)
    except UserError as error:
        return explain(error), False
    return explain(problem) if problem else "", True
