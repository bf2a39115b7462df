"""The result of `doctor`."""

from claude_task.setup.doctor import Diagnosis
from claude_task.view.doctor import check_message
from claude_task.view.results import Json


def doctor_result(diagnosis: Diagnosis) -> Json:
    checks = []
    for check in diagnosis.checks:
        checks.append(
            {"level": check.level, "check": check.key.partition(".")[2], "message": check_message(check)}
        )
    agents = {agent_type: resolved._asdict() for agent_type, resolved in diagnosis.agents.items()}
    return {"ok": diagnosis.is_sound, "checks": checks, "model": diagnosis.parent, "agents": agents}
