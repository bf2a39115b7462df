"""`claude-task-run`, as real processes around small stand-ins for Claude Code."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import time_machine

from claude_task.client.environment import JOB_VARIABLE
from tests.platforms import needs_proc, needs_signals
from tests.world import DAY, HOUR, World

ECHO = "print('ran')"
# Says which job it is, and then runs until its input ends. Meanwhile the test plays its sessions.
STAY = f"import os, sys; print(os.environ['{JOB_VARIABLE}'], flush=True); sys.stdin.read()"
COUNT_INTERRUPTS = """
import os, signal, sys
signal.signal(signal.SIGINT, lambda *_: os.write(1, b'interrupted\\n'))
signal.signal(signal.SIGTERM, lambda *_: sys.exit(7))
print('ready', flush=True)
sys.stdin.read()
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


def before_a_request(world, monkeypatch, event="PostToolBatch", nap=600, **fields):
    """The hook's answer, and how long it held. Each of its sleeps lasts `nap`, as on a laptop that dozes."""
    began = world.now
    naps = []

    def doze(_):
        naps.append(nap)
        world.clock.move_to(began + sum(naps))

    with monkeypatch.context() as patch:
        patch.setattr(time, "sleep", doze)
        payload = {"session_id": "j1", "hook_event_name": event, **fields}
        result = world.call("hook", stdin=json.dumps(payload))
    return json.loads(result.out or "{}"), sum(naps)


def read_meter(world, used, session="j1"):
    world.used["five_hour"] = used - 1
    world.turn(session, seconds=0)


# The command's own


def test_streams_and_exit_code_are_the_commands(start):
    code = "import sys; print(sys.stdin.read().upper()); print('own', file=sys.stderr); sys.exit(3)"
    exit_code, out, err = finish(start(5, code=code), "typed")
    assert (exit_code, out) == (3, "TYPED\n")
    assert err.startswith("claude-task-run: ") and err.endswith("Starting.\nown\n")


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
    import fcntl
    import termios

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
    assert before_a_request(world, monkeypatch, "UserPromptSubmit") == ({}, 0)


def test_a_job_on_an_api_key_waits_and_is_held_for_a_budget(world, start, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
    world.configure("[budget]\nmonth = 2")
    world.used = {}
    job = start("--turns", 2, code=STAY)
    enter(job, world, monkeypatch)
    world.statusline(session="j1")
    spend(world, 30, "j1")
    transcript = {"transcript_path": str(world.transcript("j1"))}
    assert before_a_request(world, monkeypatch, **transcript)[1] == 0
    monkeypatch.delenv(JOB_VARIABLE)
    assert "month budget" in until_told(start("--turns", 40, description="other"), "Waiting for room")

    monkeypatch.setenv(JOB_VARIABLE, min(path.name for path in (world.state / "jobs").iterdir()))
    spend(world, 18, "j1")
    answer, held = before_a_request(world, monkeypatch, nap=16, **transcript)
    assert (held, "month budget is at $1.92" in answer["stopReason"]) == (16, True)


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


# Holds


@pytest.fixture
def running(world, start, monkeypatch):
    def start_running(*options):
        world.measured(five=10)
        job = start("--turns", 2, "--max-wait", 360, *options, code=STAY)
        enter(job, world, monkeypatch)
        return job

    return start_running


def test_a_hold_lasts_until_the_reset_by_the_wall_clock(world, running, monkeypatch):
    job = running()
    read_meter(world, 90)
    assert before_a_request(world, monkeypatch) == ({}, 0)
    read_meter(world, 99)
    answer, held = before_a_request(world, monkeypatch)
    assert answer == {}
    assert 0 < world.now + held - world.resets["five_hour"] < 603
    until_told(job, "5h is at 99%, so the job is held until")


def test_a_hold_needs_a_fresh_reading_and_a_runner(world, running, monkeypatch):
    job = running()
    read_meter(world, 99)
    world.now += 301
    assert before_a_request(world, monkeypatch) == ({}, 0)
    job.kill()
    job.wait()
    read_meter(world, 99)
    assert before_a_request(world, monkeypatch) == ({}, 0)


def test_a_hold_keeps_the_reserve(world, running, monkeypatch):
    running("--reserve", 40)
    read_meter(world, 59)
    assert before_a_request(world, monkeypatch)[1] > 3 * HOUR


def test_agents_are_held_before_their_first_request_by_how_many_run(world, running, monkeypatch):
    running()
    read_meter(world, 93)
    assert before_a_request(world, monkeypatch, "SubagentStart", agent_id="a")[1] == 0
    world.hook("SubagentStop", "j1", agent_id="a")
    assert before_a_request(world, monkeypatch, "SubagentStart", agent_id="b")[1] == 0
    assert before_a_request(world, monkeypatch, "SubagentStart", agent_id="c")[1] > 3 * HOUR


def test_a_job_held_past_its_longest_wait_is_halted_for_good(world, running, monkeypatch):
    job = running("--max-wait", 30)
    read_meter(world, 99)
    answer, held = before_a_request(world, monkeypatch, nap=601)
    assert (answer["continue"], held) == (False, 3 * 601)
    assert before_a_request(world, monkeypatch, "UserPromptSubmit") == (answer, 0)
    code, _, err = finish(job)
    assert code == 11 and "Halted this job" in err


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
    from fnmatch import fnmatch

    world.text("install", "--yes")
    rules = json.loads((world.claude / "settings.json").read_text())["permissions"]["allow"]
    assert any(fnmatch("Bash(claude-task status)", rule) for rule in rules)
    for tool in ("Bash", "PowerShell"):
        assert not any(fnmatch(f"{tool}(claude-task-run job 5 -- anything)", rule) for rule in rules)


def test_the_manual_shows_the_help(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    manual = (Path(__file__).parents[2] / "docs" / "unattended.md").read_text()
    assert subprocess.check_output(["claude-task-run", "--help"], text=True) in manual
