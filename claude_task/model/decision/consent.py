"""What a yes covers: the verdict that was shown, and nothing worse."""

from msgspec.structs import replace

from claude_task.model.decision.verdict import Decision, severity
from claude_task.model.limits.readings import same_window
from claude_task.model.task.record import LARGEST
from claude_task.model.task.task import Approval, Shown


def as_shown(decision: Decision) -> Shown:
    approvals = {}
    for name, projection in decision.windows.items():
        if projection.verdict == "confirm":
            up_to = projection.peak + projection.limit.margin  # so that the next small task need not ask
            approvals[name] = Approval(projection.standing.resets_at, up_to)
    return Shown(decision.verdict, approvals, extra_usage=_is_extra_usage(decision))


def lasting_until_reset(approvals: dict[str, Approval]) -> dict[str, Approval]:
    """An approval is only ever asked about a `confirm`, so even this one covers no `refuse`."""
    lasting = {}
    for name, approval in approvals.items():
        lasting[name] = replace(approval, up_to=LARGEST)
    return lasting


def widest(earlier: dict[str, Approval], new: dict[str, Approval]) -> dict[str, Approval]:
    """A plain yes does not take back "don't ask again"."""
    approvals = dict(earlier)
    for name, approval in new.items():
        kept = earlier.get(name)
        if not kept or not same_window(kept.resets_at, approval.resets_at) or kept.up_to < approval.up_to:
            approvals[name] = approval
    return approvals


def covers(shown: Shown, decision: Decision) -> bool:
    if _is_extra_usage(decision) and not shown.extra_usage:
        return False
    return severity(decision.verdict) <= severity(shown.verdict)


def _is_extra_usage(decision: Decision) -> bool:
    return any(projection.standing.is_full for projection in decision.windows.values())
