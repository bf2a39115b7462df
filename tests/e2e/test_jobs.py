"""`claude-task-run` around the real client, on a plan that fills, rejects and resets."""

import subprocess

import pytest

from tests.e2e.mock_api import bash, launch, say
from tests.e2e.test_budgets import configure

POINTS_PER_TURN = 2


def work(turns):
    return [bash("true")] * (turns - 1) + [say("FINISHED")]


@pytest.fixture
def plan_at(installed):
    """Makes a client that has measured its plan, and has just heard that the window is at `used`."""

    def make(used, **scripts):
        client = installed(lambda client: configure(client, "max_agents = 12"), warm=work(10), **scripts)
        client.mock.points = POINTS_PER_TURN
        client.headless("@@warm")
        client.mock.used["5h"] = used - POINTS_PER_TURN
        client.headless("hello")
        return client

    return make


@pytest.fixture
def start():
    started = []

    def start_job(client, script, *options):
        log = client.project / f"{len(started)}.log"
        command = ["claude", "-p", f"@@{script}", "--permission-mode", "default"]
        with log.open("w") as errors:
            job = subprocess.Popen(
                ["claude-task-run", f"{script} {len(started)}", *options, "--", *command],
                env=client.env,
                cwd=client.project,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            )
        job.log = log
        started.append(job)
        return job

    yield start_job
    for job in started:
        job.terminate()
        print(job.log.read_text())


def is_at_rest(job):
    log = job.log.read_text()
    is_waiting = "Waiting" in log and "Starting" not in log
    return job.poll() is not None or is_waiting or "is held" in log


def bring_the_reset_near(client, once):
    """After a job's verdict and before its pause, since paused work keeps to the reset that it saw."""
    client.wait(once, "waiting for the job")
    client.mock.reset_in(25)


def test_five_jobs_that_do_not_fit_all_finish(plan_at, start):
    client = plan_at(52, small=work(4), large=work(24))
    jobs = [start(client, "large", "--turns", "4")]
    client.wait(lambda: "Starting" in jobs[0].log.read_text(), "waiting for the first job")
    for _ in range(4):
        jobs.append(start(client, "small", "--turns", "4"))
    bring_the_reset_near(client, once=lambda: client.mock.used["5h"] >= 66)
    client.wait(lambda: all(is_at_rest(job) for job in jobs), "waiting for the window to fill")
    assert "is held" in jobs[0].log.read_text()

    for job in jobs:
        assert (job.communicate(timeout=75)[0], job.returncode) == ("FINISHED\n", 0)
    assert client.mock.rejected == 0
    assert 80 < client.mock.peak < 100
    turns = [task["actual"]["turns"] for task in client.ask("history")["tasks"]]
    assert sorted(turns) == [4, 4, 4, 4, 24]


@pytest.mark.parametrize(("used", "agents", "turns"), [(70, 3, 7), (78, 12, 1)], ids=["midway", "at_launch"])
def test_a_jobs_subagents_are_held(plan_at, start, used, agents, turns):
    client = plan_at(used, fan=[launch(*["@@part"] * agents), say("launched")], part=work(turns))
    job = start(client, "fan", "--turns", "1")
    bring_the_reset_near(client, once=lambda: "Starting" in job.log.read_text())
    client.wait(lambda: is_at_rest(job), "waiting for the hold")
    assert "is held" in job.log.read_text()

    job.communicate(timeout=75)
    assert (job.returncode, client.mock.rejected) == (0, 0)
    assert client.mock.labels().count(f"part[{turns - 1}]") == agents
    assert [task["actual"]["agents"] for task in client.ask("history")["tasks"]] == [agents]


def test_a_job_that_is_halted_does_not_pass_for_finished(plan_at, start):
    client = plan_at(70, large=work(24))
    job = start(client, "large", "--turns", "1", "--max-wait", "0.03")
    job.communicate(timeout=45)
    assert (job.returncode, client.mock.rejected) == (11, 0)
    assert "Ended this job" in job.log.read_text()
