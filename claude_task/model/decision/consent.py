"""What a yes covers: the verdict that was shown, and nothing worse."""

from claude_task.model.decision.verdict import Decision, severity
from claude_task.model.task.task import Approval, Shown

APPROVAL_MARGIN = 5  # points, so that the next small task need not ask again


def as_shown(decision: Decision) -> Shown:
    approvals = {}
    for name, projection in decision.windows.items():
        if projection.verdict == "confirm":
            approvals[name] = Approval(projection.standing.resets_at, projection.peak + APPROVAL_MARGIN)
    return Shown(decision.verdict, approvals, extra_usage=_is_extra_usage(decision))


def covers(shown: Shown, decision: Decision) -> bool:
    if _is_extra_usage(decision) and not shown.extra_usage:
        return False
    return severity(decision.verdict) <= severity(shown.verdict)


def _is_extra_usage(decision: Decision) -> bool:
    return any(projection.standing.is_full for projection in decision.windows.values())
