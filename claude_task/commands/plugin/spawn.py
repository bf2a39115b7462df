"""An agent that only the plugin sees: a workflow's, or one that is resumed."""

from claude_task.client.protocol import relay
from claude_task.model.stop import ends_at
from claude_task.model.summary import Summary
from claude_task.stops import workflows
from claude_task.stops.gate import admit, confirm_spawn
from claude_task.store.home import Home
from claude_task.view import question as view
from claude_task.view.notice import denial_notice
from claude_task.view.numbers import clock
from claude_task.view.text import say


def reply_to(home: Home, event: relay.Spawning, summary: Summary, now: float) -> relay.Reply:
    if isinstance(event, relay.Spawned):
        confirm_spawn(home, event, now)
    elif isinstance(event, relay.Abandoned):
        workflows.let_go(home, event.session, now, event.call)
    elif event.workflow:
        held = workflows.pass_gate(home, event, now)
        if held:
            return _reply(held, event, now)
    elif denial := admit(home, event, now):
        return relay.Reply(refusal=denial_notice(denial, now))  # the client shows it
    return relay.Reply()


def _reply(held: workflows.Held, event: relay.Spawning, now: float) -> relay.Reply:
    action, stop, until = held.step
    if action == "ask":
        question = relay.Ask(view.workflow_question(held, now), view.workflow_choices(stop, now), until)
        return relay.Reply(question, stop=stop)
    if until:
        return relay.Reply(
            pause=relay.Pause(say("wait.workflow", time=clock(ends_at(stop), now)), until), stop=stop
        )
    if event.words:
        return relay.Reply(refusal=say("workflow.stopped_with_words", words=event.words))
    return relay.Reply(refusal=say("workflow.stopped"))
