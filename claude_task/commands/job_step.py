"""The heavy steps of `claude-task-run`. Each is a process of its own, so that a waiting job stays small.

python -m claude_task.commands.job_step arrive|start|done|failed JOB_ID
"""

import json
import sys
import time

from claude_task.client.caller import find_caller
from claude_task.client.settings.session import SessionSettings
from claude_task.commands.job_report import StepReport
from claude_task.commands.language import use_users_language
from claude_task.commands.shared import prepare
from claude_task.errors import UserError
from claude_task.model.stop import in_turn
from claude_task.stops.jobs import arrive, end_job, try_to_start
from claude_task.stops.queue import tasks_ahead
from claude_task.store import jobs
from claude_task.view import jobs as view
from claude_task.view.text import explain


def run_step(step: str, job_id: str) -> StepReport:
    home = prepare()
    job = jobs.load_job(home, job_id)
    if job is None:
        raise UserError("error.no_task")
    if step in ("done", "failed"):
        return StepReport(view.ended(end_job(home, job, step == "done", time.time())))

    caller = find_caller()
    caller = caller._replace(has_a_key=SessionSettings(home.claude, caller.folder).names_a_key)
    estimate = (arrive if step == "arrive" else try_to_start)(home, caller, job, time.time())
    if estimate is None:
        return StepReport()
    decision = estimate.judged.decision
    if decision.proceed:
        return StepReport(view.started(estimate), has_started=True)
    resets_at = min(cause.standing.resets_at for cause in decision.causes)
    return StepReport(view.without_room(estimate), try_again_at=in_turn(resets_at, tasks_ahead(home, job)))


if __name__ == "__main__":
    try:
        report = run_step(*sys.argv[1:])
    except UserError as error:
        use_users_language()
        report = StepReport(error=explain(error))
    print(json.dumps(report._asdict()))
