"""A prompt has come, or a turn's tools have run: the last moment before the next request."""

import time

from claude_task.client.environment import current_job, find_caller
from claude_task.client.protocol.answers import Answer
from claude_task.client.protocol.events import Event, Prompt, Turn
from claude_task.commands.hooks.settings import current_summary
from claude_task.live.failing_open import HOOK, attempt, stop_watchdog
from claude_task.live.halting import take_halts
from claude_task.live.landing import (
    is_recheck_due,
    note_recheck,
    take_extra_usage,
    take_landing,
    take_reopening,
)
from claude_task.live.outlook import Outlook, is_typed, look_ahead
from claude_task.live.showing import take_lines
from claude_task.model.limits.limit import Limit
from claude_task.model.session import Snapshot
from claude_task.model.summary import Summary
from claude_task.store.home import Home
from claude_task.store.marks import PromptMark, mark_heard, mark_prompt
from claude_task.store.sessions import load_watch, save_watch
from claude_task.store.summary import load_summary
from claude_task.view.notice import (
    extra_usage_notice,
    halted_job_notice,
    landing_notice,
    reopened_notice,
    short_landing,
    short_reopening,
)
from claude_task.view.text import say, use_language


def before_request(home: Home, event: Prompt | Turn, answer: Answer, now: float) -> None:
    summary = load_summary(home)
    use_language(summary.language)
    if isinstance(event, Prompt):
        summary, problem = attempt(HOOK, lambda: current_summary(home, event.session, now), (summary, ""))
        if problem:
            answer.to_user.append(problem)
    for line in attempt(HOOK, lambda: take_lines(home, event), list[str]()):
        answer.to_user.append(say("shown.signed", line=line))
    if isinstance(event, Prompt):
        attempt(HOOK, lambda: _resume_task(home, event, summary, answer, now), None)
    attempt(HOOK, lambda: mark_heard(home, event.session, now), None)

    view = look_ahead(home, event, summary, now)
    job = current_job()
    if job:
        hold_or_halt(home, job, event, view, summary, answer)
    else:
        _halt_at_a_line(home, event, view, summary, answer, now)
    if not job and not answer.halt:
        _warn(home, event, view, answer, now)
    if isinstance(event, Turn) and not event.agent and not answer.halt and is_recheck_due(view):
        attempt(HOOK, lambda: _recheck(home, event, view, answer, now), None)
    save_watch(home, event.session, event.agent, view.watch)


def _resume_task(home: Home, prompt: Prompt, summary: Summary, answer: Answer, now: float) -> None:
    """A task that is simply going on gets a mark, which the next command takes in."""
    banner = summary.banners.get(prompt.session)
    is_on_a_break = prompt.session in summary.on_a_break
    if banner is None and not is_on_a_break:
        return
    by_human = is_typed(prompt, load_watch(home, prompt.session))
    if banner and not (is_on_a_break or banner.parked_until or banner.is_idle(now)):
        mark_prompt(home, PromptMark(now, prompt.session, by_human))
        return
    from claude_task.tasks.tracking import track_prompt
    from claude_task.view.verdict_line import verdict_line
    from claude_task.view.waiting import unparked_line, woken_line

    resumed = track_prompt(home, prompt.session, by_human, now)
    if resumed.unparked:
        answer.tell_both(unparked_line(resumed.unparked))
    if resumed.woken:
        answer.tell_both(woken_line(resumed.woken), say("shown.signed", line=verdict_line(resumed.woken)))


def _halt_at_a_line(
    home: Home, event: Prompt | Turn, view: Outlook, summary: Summary, answer: Answer, now: float
) -> None:
    halts = take_halts(view, summary.rules, now)
    if halts and _applies(home, halts[-1].limit, view.snapshot, now):
        from claude_task.view.halt import halt_notice

        answer.halt = halt_notice(halts, now, is_prompt=isinstance(event, Prompt))


def _warn(home: Home, event: Prompt | Turn, view: Outlook, answer: Answer, now: float) -> None:
    if take_extra_usage(view, now):
        answer.tell_both(extra_usage_notice(view.limits, view.readings))
    landing = take_landing(view, now)
    has_reopened = take_reopening(view, now)
    if landing and _applies(home, landing.limit, view.snapshot, now):
        answer.tell_both(landing_notice(landing, now), short_landing(landing, now))
    elif has_reopened:
        answer.tell_both(reopened_notice(view.readings, now), short_reopening(view.readings, now))


def _applies(home: Home, limit: Limit, snapshot: Snapshot, now: float) -> bool:
    """A session that has reported no limits is only taken to be on the plan."""
    if snapshot.sent or limit.is_budget:
        return True
    from claude_task.tasks.tracking import is_on_a_plan

    return attempt(HOOK, lambda: is_on_a_plan(home, snapshot.session, now), True)


def _recheck(home: Home, turn: Turn, view: Outlook, answer: Answer, now: float) -> None:
    from claude_task.tasks.overrun import recheck
    from claude_task.view.estimate import overrun_line, short_overrun

    note_recheck(view)
    caller = find_caller(turn.session)._replace(folder=turn.folder, is_claude=True)
    overrun = recheck(home, caller, view.watch.work.since, now)
    if overrun and not caller.job:  # a job is held at the limit, so there is nothing to do about it
        answer.tell_both(overrun_line(overrun), short_overrun(overrun))


def hold_or_halt(home: Home, job: str, event: Event, view: Outlook, summary: Summary, answer: Answer) -> None:
    from claude_task.live.holding import hold_job

    stop_watchdog()
    overdue = hold_job(home, job, event.session, view, summary)
    if overdue:
        answer.halt = halted_job_notice(overdue, time.time())
