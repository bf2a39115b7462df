"""Jobs in `queue`, and their turns in one folder."""

from tests.commands import test_run
from tests.commands.test_run import STAY, catch_up, finish, until_told
from tests.stops.test_parking import park
from tests.stops.test_queue import entries, id_of, order

world, start = test_run.world, test_run.start


def states(world):
    catch_up(world)
    return [(entry["description"], entry["state"]) for entry in entries(world)]


def waiting(start, description, turns=30, **how):
    job = start("--turns", turns, "--max-wait", 2, description=description, **how)
    until_told(job, "Ctrl-C")
    return job


def test_a_cancelled_job_exits_11_whether_it_waits_or_runs(world, start):
    world.measured(five=70)
    running = start("--turns", 1, description="small", code=STAY)
    running.stdout.readline()
    large = waiting(start, "large")
    assert states(world) == [("small", "running"), ("large", "waiting")]
    assert world.project.samefile(entries(world)[0]["folder"])
    assert "under way" in world.run("queue", "first", id_of(world, "small")).err
    for job, description in ((large, "large"), (running, "small")):
        world.text("queue", "cancel", id_of(world, description))
        assert description not in order(world)
        assert job.wait(timeout=30) == 11
        assert (job.stdout.read(), "cancelled" in job.stderr.read()) == ("", True)
    assert sorted(task["description"] for task in world.history()) == ["large", "small"]


def test_a_job_that_is_put_first_starts_before_one_that_has_no_room(world, start):
    world.measured(five=70)
    large = waiting(start, "large")
    small = waiting(start, "small", 1)
    assert states(world) == [("large", "waiting"), ("small", "waiting")]
    assert [entry["until"] for entry in entries(world)] == [world.resets["five_hour"]] * 2
    world.text("queue", "first", id_of(world, "small"))
    assert finish(small)[:2] == (0, "ran\n")
    assert large.poll() is None


def test_jobs_that_had_to_wait_take_turns_in_one_folder_and_hold_up_no_other(world, start):
    world.measured(five=60)
    waiting(start, "large", 60)
    first, second = (waiting(start, name, 1, code=STAY) for name in ("first", "second"))
    elsewhere = waiting(start, "elsewhere", 1, cwd=world.root)
    catch_up(world)
    world.text("queue", "cancel", id_of(world, "large"))
    until_told(second, "in this folder")
    assert finish(elsewhere)[:2] == (0, "ran\n")
    assert states(world) == [("first", "running"), ("second", "waiting")]
    assert finish(first)[0] == finish(second)[0] == 0


def test_the_longest_wait_bounds_the_wait_for_a_folder(world, start):
    world.measured(five=60)
    start("--turns", 1, code=STAY).stdout.readline()
    waiting(start, "large", 60)
    late = start("--turns", 1, "--max-wait", 0.08)
    until_told(late, "Ctrl-C")
    catch_up(world)
    world.text("queue", "cancel", id_of(world, "large"))
    until_told(late, "in this folder")
    assert finish(late)[:2] == (11, "")


def test_a_job_that_need_not_wait_starts_beside_another(world, start):
    world.measured(five=10)
    start("--turns", 1, code=STAY).stdout.readline()
    assert finish(start("--turns", 1))[:2] == (0, "ran\n")


def test_off_does_not_start_a_job_that_has_no_room(world, start):
    world.measured(five=90).text("off")
    assert finish(start("--turns", 30, "--max-wait", 0))[:2] == (11, "")


def test_a_parked_task_lets_an_earlier_job_go_first_unless_it_is_put_first(world, start):
    world.measured(five=70)
    waiting(start, "job")
    catch_up(world)
    park(world)
    assert order(world) == ["job", "Large"]
    behind = world.relay("idle")["ask_again_at"]
    world.text("queue", "first", id_of(world, "Large"))
    assert order(world) == ["Large", "job"]
    assert world.relay("idle")["ask_again_at"] < behind


def test_a_job_that_runs_is_listed_before_a_task_that_was_parked_earlier(world, start):
    park(world.measured(five=60))
    start("--turns", 1, code=STAY).stdout.readline()
    assert states(world) == [("nightly", "running"), ("Large", "waiting")]
