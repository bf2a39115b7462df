"""A window is defined in one place, and everything else follows."""

import pytest

from claude_task.model.limits.limit import DAY, WINDOWS, Limit
from tests.world import START


@pytest.fixture
def nearly_full_day(world, monkeypatch):
    monkeypatch.setitem(WINDOWS, "one_day", Limit("one_day", "24h", DAY))

    world.used["one_day"], world.resets["one_day"] = 0, START + DAY // 2
    burn = world.burn

    def burn_all(points):
        burn(points)
        world.used["one_day"] += points / 2

    world.burn = burn_all
    world.measured()
    world.used["one_day"] = 96.5
    world.turn()
    return world


def test_the_verdict(nearly_full_day):
    estimate = nearly_full_day.estimate(10)
    verdicts = {name: window["verdict"] for name, window in estimate["windows"].items()}
    assert verdicts == {"five_hour": "ok", "one_day": "refuse", "seven_day": "ok"}
    assert "REFUSE 24h" in nearly_full_day.text("work", "--turns", 10)


def test_the_gate(nearly_full_day):
    assert "takes 24h from 97%" in nearly_full_day.launch("t1")


def test_the_warning(nearly_full_day):
    nearly_full_day.stop()
    assert "the 24h usage limit is at 97%" in nearly_full_day.prompt()


def test_status(nearly_full_day):
    assert nearly_full_day.used_now()["one_day"] == 97
    assert "24h 97%" in nearly_full_day.text("status")


def test_the_status_line(nearly_full_day):
    assert "· 24h 97% ↻20:00 · 7d" in nearly_full_day.statusline(nearly_full_day.reading())
