"""What the user may be asked before a typed prompt is sent: about a halt, and then about a cold cache."""

from claude_task.client.protocol import relay
from claude_task.commands.hooks.settings import current_summary
from claude_task.live.cold import take_costly_rebuild
from claude_task.live.halting import take_halts
from claude_task.live.outlook import look_ahead
from claude_task.model.limits.limit import LONGEST_WAIT
from claude_task.model.limits.readings import RESET_MARGIN_SECONDS
from claude_task.model.summary import Summary
from claude_task.store.home import Home
from claude_task.store.sessions import load_watch, save_watch
from claude_task.view.halt import halt_choices, halt_question
from claude_task.view.notice import cold_question
from claude_task.view.text import say

HALT = "halt"
COLD = "cold"


def before_prompt(home: Home, event: relay.Submitting, now: float) -> relay.Reply:
    answer = event.answer
    if not answer and not event.is_typed:
        return relay.Reply()
    if answer and answer.outcome in ("withdrawn", "unasked"):  # the prompt's own hook keeps up a halt
        return relay.Reply()
    if answer and answer != ("chosen", "send"):
        return relay.Reply(refusal=say(f"{event.subject}.not_sent"))
    if answer and event.subject == HALT:
        from claude_task.tasks.lifting import take_yes

        take_yes(home, event.session, now)

    summary, _ = current_summary(home, event.session, now)
    return _about_a_halt(home, event, summary, now) or _about_the_cache(home, event, summary, now)


def _about_a_halt(home: Home, event: relay.Submitting, summary: Summary, now: float) -> relay.Reply | None:
    outlook = look_ahead(home, event, summary, now)
    halts = take_halts(outlook, summary.rules, now)
    if not halts:
        return None
    save_watch(
        home, event.session, "", load_watch(home, event.session)._replace(at=now, halts=outlook.watch.halts)
    )
    resets_at = max(halt.reading.resets_at for halt in halts)
    sent_at = None
    if resets_at - now <= LONGEST_WAIT:
        sent_at = resets_at + RESET_MARGIN_SECONDS
    return relay.Reply(
        relay.Ask(halt_question(halts, sent_at, now), halt_choices(halts), sent_at), subject=HALT
    )


def _about_the_cache(home: Home, event: relay.Submitting, summary: Summary, now: float) -> relay.Reply:
    cold = take_costly_rebuild(home, event.session, summary, now)
    if cold is None:
        return relay.Reply()
    choices = {"send": say("cold.send"), "keep": say("cold.keep")}
    return relay.Reply(relay.Ask(cold_question(cold, now), choices, cold.sent_anyway_at), subject=COLD)
