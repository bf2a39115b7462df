"""An agent that only the plugin sees: a workflow's, or one that is resumed."""

import time

from claude_task.client.protocol import relay
from claude_task.live.failing_open import start_watchdog, stop_watchdog
from claude_task.live.waiting import sleep_while_held
from claude_task.stops import workflows
from claude_task.stops.gate import admit, confirm_spawn
from claude_task.store.home import Home
from claude_task.view import question as view
from claude_task.view.notice import denial_notice
from claude_task.view.text import say
from claude_task.view.waiting import held_workflow_line


def on_spawn(home: Home, event: relay.Spawning) -> relay.Reply:
    if isinstance(event, relay.Spawned):
        confirm_spawn(home, event, time.time())
        return relay.Reply()
    if isinstance(event, relay.Abandoned):
        workflows.abandon(home, event, time.time())
        return relay.Reply()
    if not event.workflow:
        denial = admit(home, event, time.time())
        if denial:
            return relay.Reply(refusal=denial_notice(denial, time.time()))  # the client shows it
        return relay.Reply()

    if event.is_held:
        stop_watchdog()
        sleep_while_held(home, event.workflow)
        start_watchdog()
    return _reply(workflows.pass_gate(home, event, time.time()))


def _reply(result: workflows.Passage) -> relay.Reply:
    if isinstance(result, workflows.WorkflowQuestion):
        question = relay.Ask(view.workflow_question(result), view.workflow_choices(result), result.until)
        return relay.Reply(question)
    if isinstance(result, workflows.Held):
        if result.is_news:
            return relay.Reply(hold=True, to_user=held_workflow_line(result.until, time.time()))
        return relay.Reply(hold=True)
    if isinstance(result, workflows.Stopped):
        if result.words:
            return relay.Reply(refusal=say("workflow.stopped_with_words", words=result.words))
        return relay.Reply(refusal=say("workflow.stopped"))
    return relay.Reply()
