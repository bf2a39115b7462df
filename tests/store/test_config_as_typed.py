"""config.toml is read as people type it, and what could mean two things is refused."""

import pytest

from tests.stops.test_budgets import prompt
from tests.stops.test_money import Run


@pytest.mark.parametrize(
    ("text", "usd"),
    [
        ('[budget]\nday = "$20"', 20),
        ('[budget]\nday = "20$"', 20),
        ('[budget]\nday = " $ 7.50 "', 7.5),
        ("[budget]\nday = '35'", 35),
        ('[budget]\nday = "1,000"', 1_000),
        ('[budget]\nday = "$1,234,567.50"', 1_234_567.5),
        ('[budget]\nday = "\uff04\uff12\uff10"', 20),  # full-width, as from a Japanese keyboard
        ("[Budget]\nDAY = 12", 12),
    ],
)
def test_a_budget(world, text, usd):
    world.configure(text)
    assert world.json("status")["windows"]["day"]["stops_at"] == usd


def test_a_first_budget_in_dollars_halts_a_run(world):
    world.configure('[BUDGET]\nWeek = "$1.50"')
    assert Run(world).send(9, 0.4) == 4


@pytest.mark.parametrize("line", ['confirm_at = "45%"', 'confirm_at = "45"', 'Confirm_At = "45 %"'])
def test_a_threshold(world, line):
    assert world.measured(50).estimate(1)["verdict"] == "ok"
    world.configure(line)
    assert world.estimate(1)["verdict"] == "confirm"


@pytest.mark.parametrize("table", ["five_hour", "Five_Hour", "five-hour"])
def test_a_reserve(world, table):
    world.configure(f'[{table}]\nReserve = "15%"')
    world.measured(84)
    assert not prompt(world)
    world.turn()
    assert prompt(world)


@pytest.mark.parametrize("model", ["claude-opus-5-6", "Claude-Opus-5-6"])
def test_a_price(world, model):
    world.configure(f'[budget]\nday = 1\n[Prices.{model}]\nOutput = "$40"')
    assert Run(world).send(9, 0.21) == 3


def test_a_language(world):
    world.configure('Language = "JA"')
    assert any("\u3040" < letter < "\u3100" for letter in world.text("status"))


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('[budget]\nday = "2,50"', "budget.day"),
        ('[budget]\nday = "0,500"', "budget.day"),
        ("[prices.opus]\noutput = 5\nOutput = 50", "prices.opus"),
        ('[budget]\nday = "1,0000"', "budget.day"),
        ('[budget]\nday = "20%"', "budget.day"),
        ('[budget]\nday = "€20"', "budget.day"),
        ('[budget]\nday = ""', "budget.day"),
        ('[budget]\nday = "inf"', "budget.day"),
        ("[budget]\nday = true", "budget.day"),
        ('refuse_at = "$90"', "refuse_at"),
        ("[seven_day]\nreserve = false", "seven_day.reserve"),
        ("[budget]\nday = 5\nDay = 500", "budget"),
        ("[budget]\nday = 5\nday = 500\n", "line 3"),
        ("[budget]\nday = 5\n[Budget]\nmonth = 50", "config.toml"),
    ],
)
def test_what_is_unclear_is_refused_in_one_line(world, text, named):
    world.configure(text)
    result = world.run("status")
    assert (result.code, result.err.count("\n")) == (1, 1)
    assert named in result.err
