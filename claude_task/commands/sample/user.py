"""A made-up user, whose work goes through the same use cases as a real one's."""

from claude_task.client.caller import Caller
from claude_task.client.payload import Payload
from claude_task.client.transcripts.sample import SampleClient
from claude_task.live.line import Line, take_in
from claude_task.model.task.task import Request
from claude_task.stops.start import estimate
from claude_task.store.home import home_in
from claude_task.store.prices import load_prices
from claude_task.tasks.closing import Closed, finish
from claude_task.tasks.estimate import Estimate


class SampleUser:
    def __init__(self, folder: str, now: float, week_used: float = 0, week_days_left: float = 7) -> None:
        self.client = SampleClient(folder, load_prices({}), now, week_used, week_days_left)
        self.home = home_in(f"{folder}/state", folder)

    @property
    def caller(self) -> Caller:
        return Caller(self.home.claude, self.client.session, is_claude=True)

    def draw_line(self) -> Line:
        line = take_in(self.home, Payload(self.client.status_payload()), self.client.now)
        assert line
        return line

    def take_turn(self) -> None:
        self.client.respond()
        self.draw_line()

    def work_until(self, percent: float) -> None:
        while self.client.used < percent:
            self.take_turn()

    def estimate(self, request: Request, dry_run: bool = False) -> Estimate:
        return estimate(self.home, self.caller, request, self.client.now, dry_run)

    def finish(self) -> Closed:
        return finish(self.home, self.caller, self.client.now)
