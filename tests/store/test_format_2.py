"""State that 0.2.0 wrote opens whole, and everything in it still acts.

The sample ends at 08:41 on 15 January 2027, with the 5-hour window at 87% until 12:00. Its budgets are $1 a
day and $50 a month. Each Claude Code session in it is named for what it holds.
"""

import os
import shutil

import pytest

from tests.conftest import SAMPLES
from tests.world import DAY, HOUR, START

SAVED_AT = START + 2_490
RESET = START + 4 * HOUR
EARLIER_USD = 0.80  # on 5 and 9 January; the transcripts are deleted
TAB_USD = 0.002  # a subagent's, not yet merged; its transcript is deleted
COUNTER_USD = 0.01  # known only to the client's counter
TODAY_USD = 1 + TAB_USD + COUNTER_USD


@pytest.fixture(autouse=True)
def sample(world):
    shutil.copytree(SAMPLES / "state-v2", world.root, dirs_exist_ok=True)
    for path in [*world.state.rglob("*"), *world.claude.rglob("*")]:
        os.utime(path, (SAVED_AT, SAVED_AT))
    world.now = SAVED_AT
    world.used = {"five_hour": 87.5, "seven_day": 2.3}
    world.points_per_turn = 0.5
    yield
    assert not [*world.state.rglob("*.damaged"), *world.state.glob("errors*")]


def tasks(world):
    return {task["session"]: task for task in world.json("status")["tasks"]}


def budget(world, name):
    return world.json("status", session="key")["windows"][name]


def endings(world):
    return [(task["description"], task["actual"]["turns"], task["ending"]) for task in world.history()]


def halt_after_a_cent(world):
    """One response on the key. Returns why the work was halted."""
    world.turn("key", shown=False, new=0, read=0, output=500)
    world.hook("PostToolBatch", "key", transcript_path=str(world.transcript("key")))
    return world.answered.get("stopReason")


def test_every_open_task_is_listed_in_its_state(world):
    assert {name: (task["description"], task["state"]) for name, task in tasks(world).items()} == {
        "running": ("Add the cache", "running"),
        "asking": ("Port the importer", "asking"),
        "parked": ("Rewrite the index", "parked"),
        "overruled": ("Migrate the schema", "running"),
    }
    assert {task["folder"] for task in tasks(world).values()} == {"/home/user/project"}


def test_the_readings_and_the_learned_rate_are_kept(world):
    status = world.json("status", session="running")
    five_hour = status["windows"]["five_hour"]
    assert (five_hour["reading"], five_hour["resets_at"]) == (87, RESET)
    assert status["model"]["pct5h_per_usd"] == pytest.approx(12.5, rel=0.02)


def test_history_is_kept(world):
    assert endings(world) == [
        ("Fix the parser", 12, "done"),
        ("報告書を書く", 10, "done"),
        ("Tidy the docs", 3, "idle"),
        ("Rename a flag", 2, "done"),
    ]


def test_the_running_task_reserves_what_it_has_still_to_spend(world):
    assert tasks(world)["running"]["spent_usd"] == pytest.approx(0.08)
    assert world.estimate(1)["windows"]["five_hour"]["others"] == pytest.approx(1, abs=0.1)


def test_the_running_task_ends_with_its_earlier_turns(world):
    world.work(3, session="running")
    assert world.json("--done", session="running")["actual"]["turns"] == 5


def test_the_parked_task_stays_parked_and_shows_its_time(world):
    assert "⏸ until 12:00" in world.statusline(session="parked")
    world.now += 2 * HOUR
    assert tasks(world)["parked"]["state"] == "parked"
    assert "⏸ until 12:00" in world.statusline(session="parked")


def test_the_parked_task_starts_after_the_reset(world):
    assert "Rewrite the index" in world.wake("parked")["submit"]
    assert RESET < world.now < RESET + 30


def test_the_task_that_awaits_a_yes_can_be_approved(world):
    world.prompt("yes", session="asking")
    approved = world.json("--approve", session="asking")
    assert (approved["verdict"], approved["proceed"]) == ("confirm", True)
    assert tasks(world)["asking"]["state"] == "running"


def test_the_yes_to_a_refusal_covers_the_one_agent_that_it_listed(world):
    world.prompt(session="overruled")
    assert world.launch("t1", "overruled") is None
    assert world.launch("t2", "overruled")


def test_the_standing_approval_covers_a_small_task_and_no_larger_one(world):
    small, larger = world.estimate(1), world.estimate(6)
    assert (small["verdict"], small["override"], small["proceed"]) == ("confirm", "approved", True)
    assert (larger["verdict"], larger["proceed"]) == ("confirm", False)


def test_the_denied_launch_can_be_approved(world):
    assert world.json("--approve", session="denied")["approved_launches"] == 1
    assert world.launch("t1", "denied") is None


def test_the_pass_lets_one_launch_through_and_only_in_its_session(world):
    assert world.launch("t1", "denied")
    assert world.launch("t2", "passed") is None
    assert world.launch("t3", "passed")


def test_the_workflow_is_still_held_and_can_be_stopped(world):
    assert "workflow until 12:00" in world.statusline(session="workflow")
    assert "Stopped the waiting workflow" in world.text("--cancel", session="workflow")
    assert "workflow until" not in world.statusline(session="workflow")


def test_the_provisionally_settled_task_goes_on_and_keeps_one_history_line(world):
    world.prompt(session="idle")
    world.work(2, session="idle")
    world.json("--done", session="idle")
    assert [line for line in endings(world) if line[0] == "Tidy the docs"] == [("Tidy the docs", 5, "done")]


@pytest.mark.parametrize("command_first", [False, True])
def test_the_lift_lets_work_on_and_halts_at_the_lifted_line(world, command_first):
    if command_first:
        assert budget(world, "day")["stops_at"] == pytest.approx(1.1)
    world.prompt(session="key")
    assert "stopReason" not in world.answered
    assert [halt_after_a_cent(world) for _ in range(8)] == [None] * 8
    assert "$1.10 of $1.00" in halt_after_a_cent(world)


def test_the_lift_ends_with_its_day(world):
    world.now += DAY
    assert (budget(world, "day")["used"], budget(world, "day")["stops_at"]) == (0, 1)


@pytest.mark.parametrize("days_later", [0, 5])
def test_the_months_total_holds_deleted_transcripts_the_tab_and_the_counter(world, days_later):
    world.now += days_later * DAY
    for _ in range(2):  # the first merges the tab, and the second must not count it again
        month = budget(world, "month")
        assert (month["used"], month["stops_at"]) == (pytest.approx(EARLIER_USD + TODAY_USD), 50)


def test_todays_total_outlasts_todays_transcripts(world):
    world.transcript("key").unlink()
    assert budget(world, "day")["used"] == pytest.approx(TODAY_USD)
