"""One afternoon, as the user sees it."""

import time

import click

from claude_task.client.payload import Payload
from claude_task.client.protocol.relay import Idle
from claude_task.commands.sample.user import SampleUser
from claude_task.commands.shared import print_lines
from claude_task.model.limits.limit import HOUR
from claude_task.model.session import Plugin
from claude_task.model.task.task import Request
from claude_task.reports.status import status
from claude_task.stops import questions
from claude_task.stops.waking import wake_next
from claude_task.store.sessions import mark_plugin
from claude_task.view import estimate as estimate_view
from claude_task.view import status as status_view
from claude_task.view.line import status_line
from claude_task.view.question import task_choices, task_question
from claude_task.view.text import say
from claude_task.view.verdict_line import verdict_line

COLUMNS = 100


def show_tour(folder: str) -> None:
    user = SampleUser(folder, time.time() // HOUR * HOUR, week_used=41, week_days_left=4)
    user.client.start_session("demo", "storefront")
    mark_plugin(user.home, "demo", Plugin(user.client.now, is_interactive=True))
    _a_task_that_fits(user)
    _a_question(user)
    _the_reset(user)
    _show("page", [_typed("demo --html > report.html")])


def _a_task_that_fits(user: SampleUser) -> None:
    unmeasured = user.estimate(Request("Fix the parser", minutes=20, turns=12), dry_run=True)
    user.work_until(percent=35)
    fitting = user.estimate(Request("Write the report", minutes=40, turns=22))
    _show("verdicts", [verdict_line(unmeasured), verdict_line(fitting)])
    user.work_until(percent=42)
    _show("line", [status_line(user.draw_line(), COLUMNS)])
    user.work_until(percent=49)
    user.finish()


def _a_question(user: SampleUser) -> None:
    user.work_until(percent=62)
    auditors = ["general-purpose:opus"] * 3
    audit = Request("Audit every module", minutes=60, turns=25, agents=3, agent_specs=auditors)
    _show("refuse", [verdict_line(user.estimate(audit, dry_run=True))])

    close = user.estimate(Request("Migrate the tests", minutes=45, turns=20))
    _show("confirm", [_typed('"Migrate the tests" 45 --turns 20'), *estimate_view.as_text(close)])
    question = questions.ask(user.home, user.caller, user.client.now)
    assert isinstance(question, questions.Question)
    choices = []
    for number, label in enumerate(task_choices(question).values(), start=1):
        choices.append(f"{number}. {label}")
    _show("question", [*task_question(question).splitlines(), *choices])
    questions.ask(user.home, user.caller, user.client.now, question.stop, "wait")


def _the_reset(user: SampleUser) -> None:
    parked = status_line(user.draw_line(), COLUMNS)
    user.client.now = user.client.resets_at + 2
    idle = Idle(Payload({"session_id": user.client.session, "cwd": user.caller.folder}))
    woken = wake_next(user.home, idle, user.client.now).woken
    assert woken
    _show("wait", [parked, verdict_line(woken)])
    user.take_turn()
    user.work_until(percent=6)
    current = status(user.home, user.caller, user.client.now)
    _show("status", status_view.as_text(current))


def _typed(arguments: str) -> str:
    return click.style(f"$ claude-task {arguments}", bold=True)


def _show(scene: str, lines: list[str]) -> None:
    print_lines([click.style(f"# {say(f'demo.{scene}')}", dim=True), *lines, ""])
