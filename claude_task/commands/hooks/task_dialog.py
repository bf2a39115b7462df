"""The one question about a task, and what each answer leads to."""

import time

from claude_task.client.environment import Caller
from claude_task.client.protocol import relay
from claude_task.stops import questions
from claude_task.store.home import Home
from claude_task.view import question as view
from claude_task.view.text import say


def carry_on(home: Home, event: relay.AfterCall) -> relay.Reply:
    caller = Caller(event.folder, event.session, is_claude=True, has_waited=event.answer is not None)
    if event.answer is None:
        return _reply(questions.ask(home, caller, time.time()))

    outcome, text = event.answer
    if outcome == "unasked":  # the estimate has told Claude to use `--approve` instead
        return relay.Reply()
    if outcome == "dismissed":
        return relay.Reply(to_model=say("answer.dismissed"))
    if outcome == "typed":
        return relay.Reply(to_model=say("answer.typed", words=text))
    if outcome == "withdrawn":
        return _reply(questions.ask(home, caller, time.time(), again_about=event.subject))
    return _reply(questions.take_answer(home, caller, event.subject, text, time.time()))


def _reply(result: questions.Question | questions.Resolution | None) -> relay.Reply:
    if result is None:
        return relay.Reply()
    if isinstance(result, questions.Question):
        question = relay.Ask(view.task_question(result), view.task_choices(result), result.starts_at)
        return relay.Reply(question, subject=result.task.id)
    line = view.resolution(result)
    if result.how == "reset":  # nobody was there to see the question go
        return relay.Reply(to_model=line, to_user=line)
    return relay.Reply(to_model=line)
