"""Years of kept days, as a user of several projects and models leaves them."""

import random

from benchmarks.home import BenchHome
from claude_task.model.days import Day, Row, Terms, day_around
from claude_task.store.days import load_days, save_days
from claude_task.store.home import Home

MODELS = ("claude-opus-5-6", "claude-sonnet-5-6", "claude-haiku-5-5")
ROWS_A_DAY = 10
DAYS_A_PROJECT = 20  # a new one begins this often, and three are worked on at a time


def add_kept_days(bench: BenchHome, count: int) -> None:
    """Before those that are there."""
    home = Home(str(bench.claude), str(bench.state), str(bench.cache), str(bench.config))
    chance = random.Random(1)
    days: list[Day] = load_days(home, 0)[:1]
    for number in range(count):
        day = day_around(days[-1].start - 1, [])
        all_terms = [
            Terms(
                "",
                f"/src/project-{number // DAYS_A_PROJECT + project}",
                model,
                by_agent,
                False,
                False,
                False,
                long,
            )
            for project in range(3)
            for model in MODELS
            for by_agent, long in ((False, False), (False, True), (True, False))
        ]
        for terms in chance.sample(all_terms, ROWS_A_DAY):
            responses = chance.randint(1, 200)
            day.rows.append(
                Row(terms, responses, 0, *(responses * size for size in (3, 0, 1500, 90_000, 600)))
            )
        days.append(day)
    save_days(home, days[1:])
