"""`demo`."""

import tempfile

import click

from claude_task.client.environment import Caller
from claude_task.client.payload import Payload
from claude_task.client.sample import SampleSession
from claude_task.commands.language import use_users_language
from claude_task.commands.shared import print_lines
from claude_task.commands.usage import Command
from claude_task.live.line import take_in
from claude_task.model.task.task import Request
from claude_task.store.home import home_in
from claude_task.tasks.closing import finish
from claude_task.tasks.estimating import estimate
from claude_task.view import estimate as estimate_view
from claude_task.view import outcome as outcome_view
from claude_task.view.text import say

CHANGES_A_TASK = False


@click.command(cls=Command, help="help.demo")
def command() -> None:
    use_users_language()
    with tempfile.TemporaryDirectory() as folder:
        demo = _Demo(folder)
        demo.estimate("unknown", Request("Fix the parser", minutes=20, turns=12), dry_run=True)
        demo.work_until(percent=35)
        demo.estimate("ok", Request("Write the report", minutes=40, turns=22))
        demo.work_until(percent=49)
        demo.done()
        demo.work_until(percent=62)
        demo.estimate("confirm", Request("Migrate the tests", minutes=45, turns=20))
        auditors = ["general-purpose:opus"] * 3
        audit = Request("Audit every module", minutes=60, turns=25, agents=3, agent_specs=auditors)
        demo.estimate("refuse", audit)
        demo.work_until(percent=78)
        demo.sample.now = demo.sample.resets_at - 370  # so close to the reset that a short task may start
        demo.take_turn()
        demo.estimate("override", Request("Update the changelog", minutes=10, turns=8))


class _Demo:
    def __init__(self, folder: str) -> None:
        self.sample = SampleSession(folder)
        self.home = home_in(f"{folder}/state", folder)
        self.caller = Caller(folder, self.sample.id, is_claude=True)

    def take_turn(self) -> None:
        payload = Payload(self.sample.respond())
        take_in(self.home, payload, self.sample.now)

    def work_until(self, percent: float) -> None:
        while self.sample.used < percent:
            self.take_turn()

    def estimate(self, scene: str, request: Request, dry_run: bool = False) -> None:
        result = estimate(self.home, self.caller, request, self.sample.now, dry_run)
        arguments = f'"{request.description}" {request.minutes} --turns {request.turns}'
        for spec in request.agent_specs:
            arguments += f" --agent {spec}"
        self._show(scene, arguments, estimate_view.as_text(result))

    def done(self) -> None:
        now = self.sample.now
        self._show("done", "--done", outcome_view.as_text(finish(self.home, self.caller, now), now))

    def _show(self, scene: str, arguments: str, output: list[str]) -> None:
        comment = click.style(f"# {say(f'demo.{scene}')}", dim=True)
        print_lines([comment, click.style(f"$ claude-task {arguments}", bold=True), *output, ""])
