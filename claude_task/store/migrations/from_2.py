"""From format 2 to format 3, where one kind of stop and one kind of grant replace several."""

from collections.abc import Callable

from claude_task.model.limits.limit import DAY
from claude_task.model.stop import NEVER, Cause, Grant, Stop, grants_for, limit_of_purse
from claude_task.model.summary import Banner
from claude_task.store.files import Fields

STALE = -1  # no config has this checksum, so the next hook makes the summary afresh from the board


def _watch(watch: Fields) -> None:
    for name in ("halts", "read_bytes", "billed_since", "job"):
        watch.pop(name, None)


def _summary(summary: Fields) -> None:
    settings, lifts = summary.get("rules", ({}, {}))
    summary |= {
        "rules": [settings, _yes_to_limits(lifts)],
        "parked": {},
        "stops": [],
        "config_checksum": STALE,
    }
    summary.setdefault("bases", {})
    for run_id, (session, since, until, _) in summary.pop("holds", {}).items():
        summary["stops"].append(Stop("workflow", run_id, session, since, [], relief_at=until, answer="wait"))
    for session, fields in list(summary["banners"].items()):
        fields.pop("to_ask", None)
        summary["banners"][session] = Banner(**fields)
        if fields.get("parked_until"):
            summary["parked"][session] = [summary["banners"].pop(session)]


def _board(board: Fields) -> None:
    board |= {"stops": [], "grants": [], "parked": []}
    for settled in board["settled"]:
        _task(board, settled["task"])
    for session, task in list(board["tasks"].items()):
        if parked := _task(board, task):
            pauses = [pause for pause in task["pauses"] if pause["resumed_at"] is not None]
            task["pauses"] = [*pauses, {"at": parked["at"], "reason": "parked"}]
            task |= {"phase": "parked", "phase_at": parked["at"]}
            board["parked"].append({"task": board["tasks"].pop(session), "until": parked["until"]})
    board["parked"].sort(key=lambda parked: parked["task"]["phase_at"])

    board["stops"] += map(_launch, board.pop("denied"))
    for stop in map(_launch, board.pop("passes")):
        board["grants"] += grants_for(stop, "", stop.at)
    for run_id, run in board.pop("workflows", {}).items():
        _workflow(board, f"{run_id}/{run['call']}", run)
    board["grants"] += _yes_to_limits(board.pop("approvals")) + _yes_to_limits(board.pop("lifts", {}))


def _task(board: Fields, task: Fields) -> Fields | None:
    """Returns its wait, if it is parked."""
    shown = task.pop("shown", None) or {"verdict": task["quote"]["verdict"], "approvals": {}}
    extra_usage = shown.get("extra_usage", False)
    approved = task.pop("approved", None)
    task.pop("to_ask", None)
    task |= {"phase": "running", "phase_at": task["started_at"]}
    if approved:
        board["grants"].append(Grant("task", task["id"], NEVER, approved, extra_usage))
    elif not task["quote"]["proceed"]:
        task["phase"] = "refused" if shown["verdict"] == "refuse" else "asking"
        causes = []
        for limit, approval in shown["approvals"].items():
            causes.append(Cause(limit, 0, approval["resets_at"], approval["up_to"], verdict="confirm"))
        stop = Stop("task", task["id"], task["session"], task["started_at"], causes, shown["verdict"])
        board["stops"].append(stop._replace(extra_usage=extra_usage, answer="later"))
    parked: Fields | None = task.pop("parked", None)
    return parked


def _launch(launch: Fields) -> Stop:
    stop = Stop("launch", launch["type"], launch["session"], launch["at"], [], agents=len(launch["costs"]))
    usd, load = map(sum, zip(*launch["costs"], strict=True))
    return stop._replace(usd=usd, load=load)


def _workflow(board: Fields, subject: str, run: Fields) -> None:
    stop = Stop("workflow", subject, run["session"], run["judged_at"], [], relief_at=run["held_until"])
    if run["is_stopped"]:
        board["stops"].append(stop._replace(answer="stop"))
    elif run["held_until"]:
        board["stops"].append(stop._replace(answer="wait"))
    if yes := run["approved"]:
        board["grants"].append(Grant("workflow", subject, stop.at + DAY, yes["verdict"], yes["extra_usage"]))


def _yes_to_limits(by_purse: Fields) -> list[Grant]:
    """From approvals, which were objects, or lifts, which were lists."""
    grants = []
    for purse, by_limit in by_purse.items():
        for limit, yes in by_limit.items():
            subject = limit_of_purse(limit, purse)
            if isinstance(yes, dict):
                grants.append(Grant("confirm", subject, yes["resets_at"], up_to=yes["up_to"]))
            else:
                line, up_to, resets_at = yes
                grants.append(Grant("line", subject, resets_at, up_to=up_to, line=line))
    return grants


def _job(job: Fields) -> None:
    del job["is_billed"]


CHANGES: dict[str, Callable[[Fields], None]] = {
    "job": _job,
    "board": _board,
    "summary": _summary,
    "watch": _watch,
}
