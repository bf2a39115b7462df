"""`queue`, with parked tasks and held workflows. Jobs are real processes, in `commands/test_job_queue.py`."""

import pytest

from tests.contracts import contract
from tests.stops.test_parking import RESET, park, states
from tests.stops.test_workflows import RUN, WAIT, choose, spawn


def entries(world):
    result = world.json("queue")
    contract("queue").validate(result)
    return result["entries"]


def order(world):
    return [entry["description"] for entry in entries(world)]


def id_of(world, description):
    return next(entry["id"] for entry in entries(world) if entry["description"] == description)


@pytest.fixture
def three(world):
    world.measured(95)
    for description in "ABC":
        park(world, 5, description=description)
    return world


@pytest.fixture
def held(world):
    world.plugin().measured(95)
    choose(world, 1, spawn(world, 1), WAIT)
    return world


def test_an_empty_queue_says_so_and_an_open_task_is_not_in_it(world):
    world.json("work", "--turns", 3)
    assert entries(world) == []
    assert world.text("queue").startswith("Nothing waits")


def test_parked_tasks_are_listed_in_order_to_any_terminal(three):
    first, *_ = listed = entries(three)
    assert order(three) == ["A", "B", "C"]
    assert first == {
        "id": first["id"],
        "kind": "task",
        "description": "A",
        "folder": str(three.project),
        "state": "waiting",
        "until": RESET,
    }
    assert len({entry["id"] for entry in listed}) == 3 and len(first["id"]) == 4
    row = three.text("queue", session=None).splitlines()[1]
    assert row.split() == [first["id"], "task", "A", "project", "waiting", "until", "12:00"]


def test_a_cancelled_task_never_starts_and_the_one_put_first_starts_first(three):
    three.text("queue", "cancel", id_of(three, "A"), session=None)
    three.text("queue", "first", id_of(three, "C").upper(), session=None)
    assert order(three) == ["C", "B"]
    assert '"C"' in three.wake()["submit"]
    assert order(three) == ["B"]
    assert '"B"' in three.wake()["submit"]
    assert "submit" not in three.wake()


def test_the_last_to_be_put_first_is_first(three):
    for description in "BC":
        three.text("queue", "first", id_of(three, description))
    assert order(three) == ["C", "B", "A"]


def test_the_latest_task_is_still_the_latest_once_it_is_first(three):
    three.text("queue", "first", id_of(three, "C"))
    assert three.json("--wait")["description"] == "C"
    assert three.json("--cancel")["cancelled"] == "C"


def test_cancelling_takes_its_line_off_the_screen(world):
    assert "Large" in park(world.measured(95)).screen()
    world.text("queue", "cancel", id_of(world, "Large"), session=None)
    assert (world.screen(), states(world)) == ("", [])


@pytest.mark.parametrize(
    "args", [["cancel"], ["first"], ["drop", "ID"], ["cancel", "none"], ["cancel", "ID", "--json"]], ids=str
)
def test_bad_input_changes_nothing(three, args):
    result = three.run("queue", *[id_of(three, "B") if arg == "ID" else arg for arg in args])
    assert result.code == 1 and "claude-task queue" in result.err + result.out
    assert order(three) == ["A", "B", "C"]


def test_a_held_workflow_is_paused_and_can_be_cancelled_but_not_moved(held):
    [entry] = entries(held)
    assert (entry["kind"], entry["state"], entry["until"]) == ("workflow", "paused", RESET)
    assert "under way" in held.run("queue", "first", entry["id"]).err
    assert RUN in held.text("queue", "cancel", entry["id"])
    assert entries(held) == []
    assert "refusal" in spawn(held, 2)


@pytest.mark.parametrize("end", ["reset", "session"])
def test_a_held_workflow_leaves_the_queue_with_its_wait(held, end):
    if end == "reset":
        held.now = RESET + 1
    else:
        held.hook("SessionEnd")
    assert entries(held) == []


def test_ids_that_begin_alike_are_shown_whole(three, monkeypatch):
    monkeypatch.setattr("claude_task.stops.queue.ID_LENGTH", 0)
    three.text("queue", "cancel", id_of(three, "B"))
    assert order(three) == ["A", "C"]
