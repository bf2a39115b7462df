import pytest

from tests.world import TURN_USD, reply_row


def test_done_reconciles(world):
    world.measured()
    world.json("Write the report", 40, "--turns", 22)
    world.work(12)
    actual, estimate, ratio = world.text("--done").splitlines()
    assert actual == "actual    $0.48 / 5h +12% / 7d +1%   12 turns, 3 min"
    assert estimate.endswith("22 turns, 40 min")
    assert ratio.startswith("ratio     turns ×0.55 / cost ×0.")


def test_done_twice_learns_once(world):
    first = world.task(5, 5)
    world.work(4)
    again = world.json("--done")
    assert (again["actual"], again["already_settled"]) == (first["actual"], True)
    assert (len(world.history()), world.learned()["calibrated"]) == (1, 1)


def test_requests_that_no_transcript_holds_are_counted(world):
    world.turn()
    world.json("work", "--turns", 5)
    world.cost["s1"] += 0.5
    world.work(2)
    assert world.json("--done")["actual"]["usd"] == pytest.approx(0.5 + 2 * TURN_USD)


def test_a_lagging_status_line_neither_adds_the_calling_turn_nor_drops_the_last(world):
    world.turn()
    world.turn(new=400_000, shown=False)
    world.json("work", "--turns", 5)
    world.work(3)
    world.turn(shown=False)
    assert world.json("--done")["actual"]["usd"] == pytest.approx(4 * TURN_USD)


@pytest.mark.parametrize("counter", ["reset", "inherited"])
def test_the_cost_counter_gives_no_negative_or_inherited_spend(world, counter):
    world.cost["s1"] = 50
    if counter == "reset":
        world.turn()
        world.cost["s1"] = 0
    world.json("work", "--turns", 5)
    world.work(3)
    assert world.json("--done")["actual"]["usd"] == pytest.approx(3 * TURN_USD)


def test_a_task_is_charged_its_own_share_of_a_shared_meter(world):
    world.measured()
    world.json("work", "--turns", 5)
    world.burn(25)
    world.work(2)
    actual, own, *_ = world.text("--done").splitlines()
    assert "5h +27%" in actual
    assert own.startswith("own share  5h +2%")


def test_rows_that_reach_the_disk_late_are_picked_up(world):
    world.json("work", "--turns", 5)
    world.work(3)
    late = reply_row("late", world.now + 1)
    world.now += 2
    assert world.json("--done")["actual"]["turns"] == 3
    world.write(late)
    world.turn()
    assert [task["actual"]["turns"] for task in world.history()] == [4]


def test_a_cancelled_task_teaches_nothing(world):
    world.turn()
    before = world.learned()
    world.json("work", "--turns", 5)
    world.work(9, output=9_000)
    world.turn()
    assert "Cancelled: work" in world.text("--cancel")
    assert world.history() == []
    assert world.learned()["per_turn_usd"] == before["per_turn_usd"]


def test_a_dry_run_leaves_the_open_task_alone(world):
    world.json("real", "--turns", 5)
    world.work(3)
    world.estimate()
    assert world.json("--done")["description"] == "real"


def test_an_agent_from_earlier_work_is_not_this_tasks(world):
    world.turn(agent="old")
    world.json("work", "--turns", 5)
    world.agent("old")
    world.agent("new")
    assert world.json("--done")["actual"]["agents"] == 1


def test_done_reports_its_own_sessions_task_when_another_settled_later(world):
    world.task(5, 5)
    world.json("other", "--turns", 3, session="s2")
    world.work(3, session="s2")
    world.json("--done", session="s2")
    assert world.json("--done")["description"] == "work"
    assert world.run("--done", session="s3").code == 1


def test_an_older_clients_unnamed_subagents_count_in_every_task(world):
    world.write(reply_row("before", world.now - 1, isSidechain=True))
    world.json("work", "--turns", 5)
    world.work(2)
    world.write(reply_row("during", world.now, isSidechain=True))
    assert world.json("--done")["actual"]["usd"] == pytest.approx(3 * TURN_USD)
