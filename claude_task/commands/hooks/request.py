"""A prompt has come, or a turn's tools have run: the last moment before the next request."""

from claude_task.client.environment import as_subject, current_job
from claude_task.client.protocol.answers import Answer
from claude_task.client.protocol.events import Prompt, Turn
from claude_task.live.burn import find_burns
from claude_task.live.failing_open import HOOK, attempt
from claude_task.live.landing import (
    is_recheck_due,
    note_recheck,
    take_extra_usage,
    take_landing,
    take_overrun,
    take_reopening,
)
from claude_task.live.outlook import Outlook, is_typed, look_ahead
from claude_task.live.settings import current_summary
from claude_task.live.showing import take_lines
from claude_task.model.limits.landing import Burn
from claude_task.model.summary import Summary
from claude_task.store.heard import mark_heard
from claude_task.store.home import Home
from claude_task.store.sessions import forget_plugin, load_watch, plugin_heard, save_watch
from claude_task.view.language import use_language
lazy from claude_task.client.caller import find_caller
lazy from claude_task.commands.config_problem import config_notice
lazy from claude_task.commands.hooks.halt import reason_to_halt
lazy from claude_task.store.prompts import PromptMark, mark_prompt
lazy from claude_task.tasks.overrun import recheck
lazy from claude_task.tasks.tracking import track_prompt
lazy from claude_task.view import notice
lazy from claude_task.view.estimate import overrun_line, short_overrun
lazy from claude_task.view.waiting import still_parked

PLUGIN_LEAD_SECONDS = 30  # the plugin hears each typed prompt just before this hook, unless it has gone


def before_request(home: Home, event: Prompt | Turn, answer: Answer, now: float) -> None:
    summary = current_summary(home, event.session, now)
    use_language(summary.language)
    answer.to_user += attempt(HOOK, lambda: take_lines(home, event), list[str]())
    if isinstance(event, Prompt):
        attempt(HOOK, lambda: _at_a_prompt(home, event, summary, answer, now), None)
    attempt(HOOK, lambda: mark_heard(home, event.session, now), None)

    has_plugin = plugin_heard(home, event.session) is not None  # then its checkpoint comes next
    view = look_ahead(home, event, summary, now, recounts=not has_plugin)
    if not has_plugin and (summary.has_a_line or current_job()):
        answer.halt = reason_to_halt(home, event, view, summary, now)
    burns = find_burns(view, event, summary, now)
    if isinstance(event, Turn):  # the reading at a prompt may be hours old, so it starts no pace
        view.watch = view.watch._replace(trail={name: burn.trail for name, burn in burns.items()})
    if not answer.halt and not current_job():
        _warn(view, burns, answer, summary.off_until(as_subject(event.folder), now) > 0, now)
    if isinstance(event, Turn) and not event.agent and not answer.halt and is_recheck_due(view):
        attempt(HOOK, lambda: _recheck(home, event, view, burns, answer, now), None)
    attempt(HOOK, lambda: save_watch(home, event.session, event.agent, view.watch), None)


def _at_a_prompt(home: Home, prompt: Prompt, summary: Summary, answer: Answer, now: float) -> None:
    watch = load_watch(home, prompt.session)
    plugin = plugin_heard(home, prompt.session)
    if plugin and plugin.saw_machine_prompt and now - plugin.at <= PLUGIN_LEAD_SECONDS:
        prompt.is_from_client = True
    by_human = is_typed(prompt, watch)
    if by_human and plugin and now - plugin.at > PLUGIN_LEAD_SECONDS:
        forget_plugin(home, prompt.session)
    if summary.has_typo:
        answer.to_user.append(config_notice(home))
    if by_human and summary.parked_since(prompt.session, watch.typed_at):
        answer.news = still_parked(summary.waiting_in(prompt.session), now)
        answer.to_model.append(answer.news)

    banner = summary.banners.get(prompt.session)
    if prompt.session in summary.on_a_break or (banner and banner.is_idle(now)):
        track_prompt(home, prompt.session, by_human, now)
    elif banner:  # a task that is simply going on gets a mark, which the next command takes in
        mark_prompt(home, PromptMark(now, prompt.session, by_human))


def _warn(view: Outlook, burns: dict[str, Burn], answer: Answer, is_off: bool, now: float) -> None:
    has_begun_to_pay = take_extra_usage(view, now)
    landing = take_landing(view, burns, is_off, now)
    has_reopened = take_reopening(view, now) and not is_off
    if not (has_begun_to_pay or landing or has_reopened):
        return
    if has_begun_to_pay:
        answer.tell_both(notice.extra_usage_notice(view.limits, view.readings))
    is_at_the_line = landing is not None and landing.is_full and landing.limit.is_ours  # the stop says so
    if landing and not is_at_the_line and view.is_subject_to(landing.limit):
        answer.tell_both(notice.landing_notice(landing, now), notice.short_landing(landing, now))
    elif has_reopened:
        answer.tell_both(
            notice.reopened_notice(view.readings, now), notice.short_reopening(view.readings, now)
        )


def _recheck(
    home: Home, turn: Turn, view: Outlook, burns: dict[str, Burn], answer: Answer, now: float
) -> None:
    note_recheck(view)
    caller = find_caller(turn.session)._replace(folder=turn.folder, is_claude=True)
    overruns = recheck(home, caller, view.watch.work.since, now)
    if caller.job:  # it is held at the limit, so there is nothing to do about it
        return
    for overrun in overruns:
        standing = overrun.cause.standing
        if take_overrun(view, burns, standing.limit.name, standing.resets_at, now):
            answer.tell_both(overrun_line(overrun), short_overrun(overrun))
            return
