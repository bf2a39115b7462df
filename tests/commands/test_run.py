"""`claude-task-run`, as real processes around small stand-ins for Claude Code."""

import json
import os
import signal
import subprocess
import sys
import time
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
lazy import fcntl
lazy import termios

import pytest
import time_machine

from claude_task.client.environment import JOB_VARIABLE
from tests.contracts import contract
from tests.platforms import needs_proc, needs_signals
from tests.world import DAY, HOUR, World

ECHO = "print('ran')"
# Says which job it is, and then runs until its input ends. Meanwhile the test plays its sessions.
STAY = f"import os, sys; print(os.environ['{JOB_VARIABLE}'], flush=True); sys.stdin.read()"
COUNT_INTERRUPTS = """
import os, signal, sys, time
signal.signal(signal.SIGINT, lambda *_: os.write(1, b'interrupted\\n'))
signal.signal(signal.SIGTERM, lambda *_: sys.exit(7))
print('ready', flush=True)
while True:  # a signal that came just before a blocking read would wait for its end
    time.sleep(0.05)
"""


@pytest.fixture
def world(tmp_path):
    """Its past ends a minute ago by the real clock, which is the one that the runner goes by."""
    began = int(time.time()) - 28 * 15 - 60
    with time_machine.travel(began, tick=False) as clock:
        world = World(tmp_path, clock)
        world.now = began
        world.resets = {"five_hour": began + 4 * HOUR, "seven_day": began + 3 * DAY}
        yield world


@pytest.fixture
def start():
    started = []

    def start_job(*options, code=ECHO, description="nightly", before=(), **how):
        options = ["--max-wait", "0.25", *map(str, options)]  # so that a failing test ends
        command = [*before, "claude-task-run", description, *options, "--", sys.executable, "-c"]
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        started.append(subprocess.Popen([*command, code], text=True, start_new_session=True, **streams | how))
        return started[-1]

    # A shell's background job ignores SIGINT, and its children inherit that. They do not inherit a handler.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield start_job
    signal.signal(signal.SIGINT, inherited)
    for job in started:
        job.kill()
        if job.stdin and not job.stdin.closed:
            job.stdin.close()
        job.wait()


def until_told(job, words):
    told = ""
    while words not in told:
        line = job.stderr.readline()
        assert line, told
        told += line
    return told


def finish(job, stdin=None):
    out, err = job.communicate(stdin, timeout=60)
    return job.returncode, out, err


def catch_up(world):
    world.now = time_machine.escape_hatch.time.time()


def enter(job, world, monkeypatch):
    """From here on, what the world does is part of the job."""
    monkeypatch.setenv(JOB_VARIABLE, job.stdout.readline().strip())
    catch_up(world)


def spend(world, turns, session):
    world.prompt(session=session)
    for turn in range(turns):
        catch_up(world)
        world.turn(session, seconds=0, last=turn == turns - 1)


def before_a_request(world, agent=None, session="j1"):
    """The checkpoint's last reply, and how long it paused. The clock is then put back, for the runner."""
    began = world.now
    world.plugin(session, is_interactive=False)
    request = partial(world.request, session, agent)
    reply = world.sit_out(request(), request)
    paused, world.now = world.now - began, began
    return reply, int(paused)


def read_meter(world, used, session="j1"):
    world.used["five_hour"] = used - 1
    world.turn(session, seconds=0)


# The command's own


def test_streams_and_exit_code_are_the_commands(start):
    code = "import sys; print(sys.stdin.read().upper()); print('own', file=sys.stderr); sys.exit(3)"
    exit_code, out, err = finish(start(5, code=code), "typed")
    assert (exit_code, out) == (3, "TYPED\n")
    assert err.startswith("claude-task-run: ") and "Starting.\nown\n" in err


@needs_signals
def test_a_command_that_dies_of_a_signal_takes_the_runner_with_it(start):
    assert finish(start(5, code="import os; os.kill(os.getpid(), 15)"))[0] == -signal.SIGTERM


@needs_signals
def test_nohup_covers_the_command(start):
    code = "import signal; print(signal.getsignal(signal.SIGHUP) == signal.SIG_IGN)"
    assert finish(start(5, code=code, before=["nohup"]))[1] == "True\n"


@needs_signals
@pytest.mark.parametrize("how", ["keyboard", "signal"])
def test_ctrl_c_reaches_the_command_once(start, how):
    keyboard, terminal = os.openpty()
    if how == "keyboard":
        job = start(
            5, code=COUNT_INTERRUPTS, stdin=terminal, preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0)
        )
    else:
        job = start(5, code=COUNT_INTERRUPTS, stdin=terminal)
    assert job.stdout.readline() == "ready\n"
    if how == "keyboard":
        job.send_signal(signal.SIGSTOP)  # so that a second interrupt could not merge with the first
        os.write(keyboard, b"\x03")
    else:
        job.send_signal(signal.SIGINT)
    assert job.stdout.readline() == "interrupted\n"
    job.send_signal(signal.SIGCONT)
    job.terminate()
    assert (job.stdout.read(), job.wait()) == ("", 7)
    os.close(keyboard)
    os.close(terminal)


# The queue


@needs_signals
def test_ctrl_c_ends_a_wait(world, start):
    world.measured(five=90)
    job = start("--turns", 30)
    until_told(job, "Waiting for room")
    job.send_signal(signal.SIGINT)
    assert finish(job) == (-signal.SIGINT, "", "")
    assert list((world.state / "jobs").iterdir()) == []


def test_a_job_that_fits_waits_behind_an_earlier_one_until_that_is_killed(world, start):
    world.measured(five=70)
    large = start("--turns", 60)
    until_told(large, "Waiting for room")
    small = start("--turns", 2)
    until_told(small, "behind an earlier job")
    assert finish(start("--turns", 2, "--max-wait", 0))[:2] == (11, "")
    code, _, err = finish(start(description="of no size"))
    assert (code, err.count("\n")) == (1, 1) and "has not run before" in err

    large.kill()
    assert finish(small)[:2] == (0, "ran\n")


def test_a_killed_job_frees_its_reservation(world, start):
    world.measured(five=55)
    running = start("--turns", 10, code=STAY)
    until_told(running, "Starting")
    waiting = start("--turns", 10)
    until_told(waiting, "Waiting for room")
    running.kill()
    assert finish(waiting)[:2] == (0, "ran\n")


def test_a_waiting_job_starts_at_the_reset(world, start):
    world.measured(five=50)
    catch_up(world)
    world.resets["five_hour"] = int(world.now) + 4
    read_meter(world, 100, "s1")
    job = start("--turns", 10)
    assert finish(job)[:2] == (0, "ran\n")
    assert time_machine.escape_hatch.time.time() > world.resets["five_hour"]


def test_a_reserve_is_left_alone(world, start):
    world.measured(five=60)
    code, out, err = finish(start("--turns", 4, "--reserve", 35, "--max-wait", 0))
    assert (code, out) == (11, "")
    assert "Not started" in err and "Waiting" not in err
    assert finish(start("--turns", 4, "--max-wait", 0))[:2] == (0, "ran\n")


@pytest.mark.parametrize(("used", "code"), [(2, 0), (30, 11)])
def test_a_job_larger_than_a_window_starts_on_an_empty_one(world, start, used, code):
    world.measured()
    world.now, world.resets["five_hour"] = world.now + 1, world.resets["five_hour"] + HOUR
    read_meter(world, used, "s1")
    assert finish(start("--turns", 150, "--max-wait", 0))[0] == code


def test_a_job_on_an_api_key_neither_waits_nor_is_held(world, start, monkeypatch):
    world.measured(five=99)
    until_told(start("--turns", 30), "Waiting for room")
    job = start("--turns", 30, code=STAY, env=os.environ | {"ANTHROPIC_API_KEY": "made-up"})
    assert "Waiting" not in until_told(job, "Starting")
    enter(job, world, monkeypatch)
    assert world.prompt(session="j1") is None and world.answered == {}


def test_a_job_on_an_api_key_waits_and_is_held_for_a_budget(world, start, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
    world.configure("[budget]\nmonth = 2")
    world.used = {}
    job = start("--turns", 2, code=STAY)
    enter(job, world, monkeypatch)
    world.statusline(session="j1")
    spend(world, 30, "j1")
    assert before_a_request(world)[1] == 0
    monkeypatch.delenv(JOB_VARIABLE)
    assert "month budget" in until_told(start("--turns", 40, description="other"), "Waiting for room")

    monkeypatch.setenv(JOB_VARIABLE, min(path.name for path in (world.state / "jobs").iterdir()))
    spend(world, 18, "j1")
    reply, paused = before_a_request(world)
    assert (paused, "month budget is at $1.92" in reply["refusal"]) == (15, True)


@needs_proc
def test_a_waiting_job_is_small(world, start):
    world.measured(five=90)
    job = start("--turns", 30)
    until_told(job, "Waiting for room")
    status = Path(f"/proc/{job.pid}/status").read_text()
    assert int(status.split("VmRSS:")[1].split()[0]) < 20 * 1024


# One task


def test_a_jobs_sessions_are_one_task_and_its_next_run_needs_no_size(world, start, monkeypatch):
    world.measured(five=10)
    job = start("--turns", 2, code=STAY)
    enter(job, world, monkeypatch)
    spend(world, 4, "j1")
    assert world.json("a part", "--turns", 500, session="j1")["proceed"]
    assert "part of a job" in world.text("--done", session="j1")
    done = world.json("--done", session="j1")
    assert done == {"schema": 1, "part_of_job": True}
    contract("done").validate(done)
    spend(world, 5, "j2")
    monkeypatch.delenv(JOB_VARIABLE)
    spend(world, 3, "another")
    assert "$0.36" in finish(job)[2]

    assert finish(start(code=STAY))[0] == 0
    catch_up(world)
    tasks = sorted(world.history(), key=lambda task: task["started_at"])
    assert [task["description"] for task in tasks] == ["nightly", "nightly"]
    assert tasks[0]["actual"]["turns"] == 9
    assert tasks[1]["estimate"]["usd"] == pytest.approx(0.36)


def test_a_job_is_not_forecast_from_another_jobs_runs(world, start, monkeypatch):
    world.measured(five=10)
    job = start("--turns", 2, code=STAY)
    enter(job, world, monkeypatch)
    spend(world, 9, "j1")
    monkeypatch.delenv(JOB_VARIABLE)
    assert "$0.36" in finish(job)[2]

    code, out, err = finish(start(description="weekly"))
    assert (code, out) == (1, "") and "has not run before" in err


# Pauses


@pytest.fixture
def running(world, start, monkeypatch):
    def start_running(*options):
        world.measured(five=10)
        job = start("--turns", 2, "--max-wait", 360, *options, code=STAY)
        enter(job, world, monkeypatch)
        return job

    return start_running


def test_a_pause_lasts_until_the_reset_though_its_reading_grows_old(world, running):
    job = running()
    read_meter(world, 90)
    assert before_a_request(world) == ({}, 0)
    read_meter(world, 99)
    reply, paused = before_a_request(world)
    assert reply == {}
    assert 0 < world.now + paused - world.resets["five_hour"] < 30
    until_told(job, "5h is at 99%, so the job is held until")


def test_a_pause_needs_a_fresh_reading_and_a_runner(world, running):
    job = running()
    read_meter(world, 99)
    world.now += 301
    assert before_a_request(world) == ({}, 0)
    job.kill()
    job.wait()
    read_meter(world, 99)
    assert before_a_request(world) == ({}, 0)


def test_a_pause_keeps_the_reserve(world, running):
    running("--reserve", 40)
    read_meter(world, 59)
    assert before_a_request(world)[1] > 3 * HOUR


def test_a_job_keeps_room_for_each_request_in_flight(world, running):
    running()
    read_meter(world, 93)
    assert before_a_request(world)[1] == 0
    assert before_a_request(world, "a")[1] == 0
    world.hook("SubagentStop", "j1", agent_id="a")
    assert before_a_request(world, "b")[1] == 0
    assert before_a_request(world, "c")[1] > 600


def test_a_job_that_has_paused_for_its_longest_wait_is_ended(world, running):
    job = running("--max-wait", 30)
    read_meter(world, 99)
    reply, paused = before_a_request(world)
    assert ("Ended this job" in reply["refusal"], paused) == (True, 1800)
    assert job.wait(30) == 11
    assert "Ended this job" in job.stderr.read()


@needs_signals
def test_without_the_plugin_a_job_is_ended_at_once_with_its_children(world, start, monkeypatch):
    world.measured(five=10)
    deaf = "import signal as s, time; s.signal(s.SIGTERM, s.SIG_IGN); print(flush=True); time.sleep(99)"
    parent = STAY.replace(
        "sys.stdin.read()", f"import subprocess as s; s.run([sys.executable, '-c', {deaf!r}])"
    )
    job = start("--turns", 2, code=parent)
    enter(job, world, monkeypatch)
    job.stdout.readline()
    read_meter(world, 99)
    world.hook("PostToolBatch", "j1")
    assert world.answered["continue"] is False
    assert finish(job)[0] == 11  # its output has ended too, so no child has it open


def test_a_jobs_rejected_request_is_sent_again_and_is_a_cut_off_in_history(world, running):
    job = running()
    spend(world, 3, "j1")
    world.used["five_hour"] = 100
    rejected = partial(world.request, "j1", step="rejected", is_interactive=False)
    began = world.now
    assert "resend" in world.sit_out(rejected(), rejected)
    assert 0 < world.now - world.resets["five_hour"] < 30
    world.now = began
    assert finish(job)[0] == 0
    catch_up(world)
    assert "cut off" in world.text("history")


def test_a_rejected_job_is_ended_at_its_longest_wait(world, running):
    job = running("--max-wait", 30)
    world.used["five_hour"] = 100
    rejected = partial(world.request, "j1", step="rejected")
    assert "Ended this job" in world.sit_out(rejected(), rejected)["refusal"]
    assert job.wait(30) == 11


# Bad input


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ("nightly 5", "--"),
        ("-- claude", "DESCRIPTION"),
        ("nightly -- claude", "has not run before"),
        ("nightly 5 -- no-such-program", "not a program"),
        ("nightly nan -- claude", "MINUTES"),
        ("nightly 5 --reserve 100 -- claude", "--reserve"),
        ("nightly 5 --max-wait soon -- claude", "--max-wait"),
    ],
)
def test_bad_input_gets_one_line(arguments, problem):
    ran = subprocess.run(["claude-task-run", *arguments.split()], capture_output=True, text=True)
    assert ran.returncode in (1, 2)
    assert (ran.stdout, ran.stderr.count("\n")) == ("", 1)
    assert problem in ran.stderr


def test_the_allow_rules_do_not_cover_the_runner(world):
    world.text("install", "--yes")
    rules = json.loads((world.claude / "settings.json").read_text())["permissions"]["allow"]
    assert any(fnmatch("Bash(claude-task status)", rule) for rule in rules)
    for tool in ("Bash", "PowerShell"):
        assert not any(fnmatch(f"{tool}(claude-task-run job 5 -- anything)", rule) for rule in rules)


def test_the_manual_shows_the_help(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    manual = (Path(__file__).parents[2] / "docs" / "reference" / "commands.md").read_text()
    assert subprocess.check_output(["claude-task-run", "--help"], text=True) in manual
