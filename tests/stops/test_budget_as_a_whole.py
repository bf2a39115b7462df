"""Purses, agents, kills, clock changes and damage against a day budget, in seeded random orders."""

import random

import pytest

from tests.stops.test_money import Run
from tests.world import HOUR, START

BUDGET = 12
DEAREST = 0.6  # request
MOST_AGENTS = 6
WELL_SHORT = 0.85 * BUDGET
ROUNDING = 0.005


class Day:
    """Plays the clients, and keeps the true bill. A request is billed once it has been let through."""

    def __init__(self, world, seed):
        self.world = world
        self.random = random.Random(seed)
        self.agents = {}  # (run, agent): what its request in flight will cost, or None
        self.billed = 0  # by the responses that have come
        self.is_halted = False
        world.configure(f"[budget]\nday = {BUDGET}")
        world.work(2)

    def start(self):
        if len(self.agents) < MOST_AGENTS:
            purse = self.random.choice(["key", "key", "fast", "plan"])
            run = Run(self.world, f"p{next(self.world.serial)}", purse, plugin=self.random.random() < 0.5)
            self.agents[run, None] = None
            self.step((run, None))

    def spawn(self):
        runs = [run for run, agent in self.agents if run.has_responded and not agent]
        if runs and len(self.agents) < MOST_AGENTS:
            self.agents[self.random.choice(runs), f"a{next(self.world.serial)}"] = None

    def step(self, who=None):
        """An agent sends its next request, or gets the response."""
        if not self.agents:
            self.start()
            return
        who = run, agent = who or self.random.choice(list(self.agents))
        if self.agents[who]:
            self.land(who)
        elif run.may_send(agent):
            # Only its first response shows that a run is billed, when nothing else names its purse.
            assert self.billed < BUDGET + ROUNDING or run.purse == "plan" or not run.has_responded
            self.agents[who] = self.random.randrange(4, round(100 * DEAREST) + 1, 2) / 100
        else:
            assert run.purse != "plan", run.reason
            assert self.billed > WELL_SHORT, run.reason
            self.is_halted = True
            del self.agents[who]

    def land(self, who):
        run, agent = who
        usd, self.agents[who] = self.agents[who], None
        run.respond(usd, agent, seconds=self.random.choice([1, 5, 20, 90]))
        if run.purse != "plan":
            self.billed += usd
        if run.has_plugin and self.random.random() < 0.5:
            run.report()

    def kill(self):
        """No hook says so, and no counter reports what came last."""
        if self.agents:
            run, _ = self.random.choice(list(self.agents))
            for who in [who for who in self.agents if who[0] is run]:
                if self.agents[who]:
                    self.land(who)
                del self.agents[who]

    def change_the_clock(self):
        """Within the day."""
        jump = self.random.choice([-1, 1]) * self.random.choice([45, 600, HOUR, 3 * HOUR])
        if START - 7 * HOUR < self.world.now + jump < START + 10 * HOUR:
            self.world.now += jump

    def damage(self):
        paths = sorted(path for path in self.world.state.rglob("*") if path.is_file())
        path = self.random.choice([path for path in paths if path.name != "config.toml"])
        data = path.read_bytes()
        left = self.random.choice([None, b"", data[: len(data) // 2], bytes(len(data))])
        if left is None:
            path.unlink()
        else:
            path.write_bytes(left)

    def look(self):
        self.world.text("status")


@pytest.mark.parametrize("seed", range(12))
def test_a_budget_is_reached_and_passed_by_one_request_for_each_agent_at_most(world, seed):
    day = Day(world, seed)
    moves = [*14 * [day.step], day.start, day.spawn, day.kill, day.change_the_clock, day.damage, day.look]
    while day.billed < BUDGET + ROUNDING and not day.is_halted:
        running = [who for who in day.agents if who[0].purse != "plan"]
        day.random.choice(moves)()

    while left := [who for who in running if who in day.agents]:
        day.random.choice([day.change_the_clock, day.damage, day.look])()
        day.step(day.random.choice(left))
    assert day.billed <= BUDGET + ROUNDING + DEAREST * len(running)
